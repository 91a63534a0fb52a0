find_package(GTest REQUIRED)
if(NOT ARRAYPORT_HAS_CLI)
  message(FATAL_ERROR "arrayport: the tests need the arrayport command")
endif()

# Tests see neither the user's settings nor the user's caches.
set(ARRAYPORT_TEST_ENVIRONMENT
  "ARRAYPORT_CONFIG=${CMAKE_CURRENT_SOURCE_DIR}/config.json"
  "ARRAYPORT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/arrayport"
  "POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/pocl"
  OCL_ICD_VENDORS=pocl.icd
  OMP_WAIT_POLICY=passive) # tests run side by side, where waiting threads must not spin

set(CUDA_MOCK_DIR "${PROJECT_BINARY_DIR}/tests/cuda-double")
set(ON_THE_CUDA_MOCK "LD_LIBRARY_PATH=${CUDA_MOCK_DIR}")
# The mock is built from the toolkit's own mathematics, so headers are not enough for it.
if(ARRAYPORT_HAS_CUDA AND TARGET CUDA::nvrtc AND CUDAToolkit_VERSION_MAJOR GREATER_EQUAL 12)
  set(ARRAYPORT_HAS_CUDA_MOCK ON)
elseif(ARRAYPORT_HAS_CUDA)
  message(NOTICE "arrayport: the CUDA plugin's tests are off: they take a whole toolkit")
endif()
set(ALL_BUT_ROUTINES "--case=[!r]*" "--case=r[!o]*")

# arrayport_add_test(<name> COMMAND <word>... [ENVIRONMENT <NAME=value>...] [FULL] [KIT] [NEEDS <variable>])
# FULL keeps a test for `scripts/test --full`. KIT marks a run of `arrayport check`, in which no case
# may be declined. NEEDS names a tool that some systems lack. Without it, CTest lists the test as
# disabled.
function(arrayport_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FULL;KIT" NEEDS "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_property(TEST ${name} PROPERTY ENVIRONMENT ${ARRAYPORT_TEST_ENVIRONMENT} ${arg_ENVIRONMENT})
  if(arg_KIT)
    set_property(TEST ${name} PROPERTY FAIL_REGULAR_EXPRESSION "[1-9][0-9]* declined")
  endif()
  if(arg_NEEDS AND NOT ${arg_NEEDS})
    set_property(TEST ${name} PROPERTY DISABLED ON)
  endif()
  if(arg_FULL)
    set_property(TEST ${name} PROPERTY LABELS full)
  endif()
endfunction()

# arrayport_add_gtest(<name> SOURCES <file>... [LIBRARIES <target>...] [ENVIRONMENT <NAME=value>...])
# Builds build/tests/bin/<name>_test, and runs it as the test <name>.
function(arrayport_add_gtest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;ENVIRONMENT")
  add_executable(${name}_test ${arg_SOURCES})
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  target_include_directories(${name}_test PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name}_test PRIVATE arrayport::sdk GTest::gmock_main ${arg_LIBRARIES})
  # Tests spend longer compiling than running.
  target_compile_options(${name}_test PRIVATE -O0)
  arrayport_add_test(${name} COMMAND ${name}_test --gtest_brief=1 ENVIRONMENT ${arg_ENVIRONMENT})
endfunction()

add_subdirectory(sdk)
add_subdirectory(sdk/conformance)
add_subdirectory(host)
add_subdirectory(host/c)
add_subdirectory(host/loader)
add_subdirectory(cli)
add_subdirectory(fuzz)
add_subdirectory(plugins/cpu)
if(ARRAYPORT_HAS_OPENCL OR ARRAYPORT_HAS_CUDA)
  add_subdirectory(sdk/kernels)
endif()
if(ARRAYPORT_HAS_OPENCL)
  add_subdirectory(plugins/opencl)
endif()
if(ARRAYPORT_HAS_CUDA_MOCK)
  add_subdirectory(plugins/cuda)
  add_subdirectory(host/group)
endif()
if(ARRAYPORT_HAS_OCTAVE)
  add_subdirectory(bindings/octave)
  add_subdirectory(bindings/survival)
endif()
add_subdirectory(project)
