cmake_minimum_required(VERSION 3.25)
include(sdk/cmake/Version.cmake)
project(arrayport VERSION ${ARRAYPORT_VERSION} LANGUAGES C CXX
        DESCRIPTION "An accelerator layer for array runtimes")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(BuildSettings)
include(OptionalParts)
include(ProductTarget)

# Headers that the host and our own plugins share. Unlike sdk/include, they are not installed.
include_directories(sdk/internal)

add_subdirectory(sdk)
add_subdirectory(host)
add_subdirectory(plugins)
if(ARRAYPORT_HAS_CLI)
  add_subdirectory(cli)
endif()
if(ARRAYPORT_HAS_OCTAVE)
  add_subdirectory(bindings/octave)
endif()
if(ARRAYPORT_HAS_CUDA AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(benchmarks/hardware)
endif()
arrayport_add_product_target()

include(Install)
if(NOT PROJECT_IS_TOP_LEVEL)
  # A project that builds only its own target still gets a device to run on.
  add_dependencies(arrayport cpu_plugin)
endif()

if(ARRAYPORT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ARRAYPORT_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
