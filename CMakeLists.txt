cmake_minimum_required(VERSION 3.25)
project(arrayport VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "An accelerator layer for array runtimes")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(OptionalParts)
include(ArrayportPlugin)

add_subdirectory(sdk)
add_subdirectory(host)
add_subdirectory(plugins)
add_subdirectory(cli)
if(ARRAYPORT_HAS_OCTAVE)
  add_subdirectory(bindings/octave)
endif()

if(ARRAYPORT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ARRAYPORT_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
