find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy REQUIRED)
find_package(Boost 1.81 CONFIG REQUIRED)

file(GLOB primitives CONFIGURE_DEPENDS primitives/*.cpp)
arrayport_add_plugin(cpu PARTS lapack options reference SOURCES ${primitives}
  routines/factors.cpp routines/product.cpp routines/routine_plan.cpp routines/serial_blas.cpp
  routines/small_pages.cpp routines/sparse.cpp routines/spectra.cpp routines/thin_product.cpp
  routines/triangular_solve.cpp
  buffer.cpp device.cpp options.cpp team.cpp
  assembler/registers.cpp assembler/translation.cpp
  kernels/accumulator.cpp kernels/scalar.cpp kernels/transpose.cpp
  program/lengths.cpp program/lower.cpp program/optimize.cpp program/program_plan.cpp program/bytecode.cpp
  program/runs.cpp program/schedule.cpp program/threads.cpp program/worker.cpp)
target_include_directories(cpu_plugin PRIVATE .)
target_link_libraries(cpu_plugin PRIVATE
  Boost::headers hwy::hwy hwy::hwy_contrib OpenMP::OpenMP_CXX)
set_source_files_properties(kernels/accumulator.cpp kernels/transpose.cpp routines/thin_product.cpp ${primitives}
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-strict-aliasing")
set_source_files_properties(routines/small_pages.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math)

if(ARRAYPORT_HAS_XBYAK)
  target_sources(cpu_plugin PRIVATE assembler/x86.cpp)
  target_include_directories(cpu_plugin SYSTEM PRIVATE ${XBYAK_INCLUDE_DIR})
else()
  target_sources(cpu_plugin PRIVATE assembler/without_xbyak.cpp)
endif()

if(ARRAYPORT_HAS_FFTW)
  find_library(FFTW_DOUBLE_THREADS fftw3_threads REQUIRED)
  find_library(FFTW_SINGLE_THREADS fftw3f_threads REQUIRED)
  target_sources(cpu_plugin PRIVATE routines/fft.cpp routines/fourier_tables.cpp)
  target_link_libraries(cpu_plugin PRIVATE
    ${FFTW_DOUBLE_THREADS} ${FFTW_SINGLE_THREADS} ${FFTW_DOUBLE} ${FFTW_SINGLE})
  set_source_files_properties(routines/routine_plan.cpp PROPERTIES COMPILE_DEFINITIONS AP_HAS_FFTW)
endif()

# Compiles the vector kernels for one instruction set. They are optimised in every build type, so
# that each shared inline function is inlined: the linker could pick a copy left out of line for
# callers on any processor. The test cpu_isolation checks that none is left.
function(arrayport_add_simd_level level)
  add_library(cpu_${level} OBJECT kernels/simd/kernel_set.cpp kernels/simd/fourier.cpp)
  set_target_properties(cpu_${level} PROPERTIES UNITY_BUILD OFF) # so that clang-tidy reads it once
  target_compile_definitions(cpu_${level} PRIVATE AP_SIMD=${level} $<$<BOOL:${ARRAYPORT_HAS_LIBMVEC}>:AP_HAS_LIBMVEC>)
  target_compile_options(cpu_${level} PRIVATE ${ARGN}
    -O3 -fopenmp-simd -fno-math-errno -fno-trapping-math -fno-strict-aliasing)
  target_include_directories(cpu_${level} PRIVATE .)
  target_link_libraries(cpu_${level} PRIVATE arrayport::reference hwy::hwy)
  target_link_libraries(cpu_plugin PRIVATE cpu_${level})
endfunction()

if(ARRAYPORT_HAS_LIBMVEC)
  target_link_libraries(cpu_plugin PRIVATE mvec)
else()
  find_library(SLEEF_LIBRARY sleef REQUIRED)
  target_link_libraries(cpu_plugin PRIVATE ${SLEEF_LIBRARY})
endif()

# Highway distrusts its plain C++ target under GCC 12.2, for an operation that we do not use.
arrayport_add_simd_level(portable -DHWY_COMPILE_ONLY_EMU128 -DHWY_BROKEN_EMU128=0)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # These are what Highway's targets take. -march undoes any wider set among the user's flags.
  arrayport_add_simd_level(sse4 -march=westmere -maes -mtune=generic)
  arrayport_add_simd_level(avx2 -march=haswell -maes -mtune=skylake)
  arrayport_add_simd_level(avx512 -march=skylake-avx512 -mprefer-vector-width=512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway's functions inline only where AES is allowed. We call none that use it, so every
  # processor can run the result.
  arrayport_add_simd_level(neon -march=armv8-a+crypto)
endif()
