# The tests link this plugin too, and so reach its controls.
set(fragile_folder "${PROJECT_BINARY_DIR}/tests/fragile")
add_library(fragile SHARED fragile/plugin.cpp)
set_target_properties(fragile PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${fragile_folder}")
target_link_libraries(fragile PRIVATE arrayport::sdk ${CMAKE_DL_LIBS})
target_compile_options(fragile PRIVATE -O0)
target_compile_definitions(fragile
  PRIVATE CPU_PLUGIN="${ARRAYPORT_PLUGIN_DIR}/cpu.so"
  INTERFACE FRAGILE_FOLDER="${fragile_folder}")
file(GENERATE OUTPUT "${fragile_folder}/fragile.json" CONTENT
  [[{"name": "fragile", "contract_version": 1, "library": "$<TARGET_FILE_NAME:fragile>"}]])

arrayport_add_gtest(host SOURCES runtime_test.cpp memory_test.cpp size_test.cpp fault_test.cpp
                    LIBRARIES arrayport::host arrayport_internal fragile)
target_compile_definitions(host_test PRIVATE FAULTY_FOLDER="${PROJECT_BINARY_DIR}/tests/faulty")
arrayport_add_test(host_largest
  COMMAND host_test --gtest_also_run_disabled_tests --gtest_filter=*Largest.*
  ENVIRONMENT ARRAYPORT_PROVIDER=cpu)
set_tests_properties(host_largest PROPERTIES LABELS "full;largest" RUN_SERIAL ON)

set(host_sources "${PROJECT_SOURCE_DIR}/host/src")
arrayport_add_gtest(host_memory SOURCES host_memory_test.cpp "${host_sources}/device/host_memory.cpp")
target_include_directories(host_memory_test PRIVATE "${host_sources}")

arrayport_add_gtest(thread SOURCES thread_test.cpp LIBRARIES arrayport::host arrayport_internal fragile)
