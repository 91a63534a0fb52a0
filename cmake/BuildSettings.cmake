# What every target of this project is built with, and where it lands.
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Most of a file's time, in the compiler and in clang-tidy, goes on its headers.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12 CACHE STRING "How many files are compiled as one; 0 for all")

# Contraction into fused multiply-add would change results that must equal Octave's.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^13")
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>) # it mistakes any use of a span
endif()
# With no build type, as under another project that names none, it is still optimised.
add_compile_options($<$<CONFIG:>:-O2>)

# conda's linker would otherwise put its own folder ahead of LD_LIBRARY_PATH.
add_link_options(LINKER:--enable-new-dtags)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
# The host looks for its plugins here, relative to itself.
set(ARRAYPORT_PLUGIN_DIR "${PROJECT_BINARY_DIR}/lib/arrayport/plugins")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()
