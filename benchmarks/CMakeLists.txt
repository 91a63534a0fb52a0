find_package(benchmark REQUIRED)

add_executable(arrayport_benchmarks kernels.cpp)
target_link_libraries(arrayport_benchmarks PRIVATE arrayport::host benchmark::benchmark_main)
