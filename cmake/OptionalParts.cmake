# Sets ARRAYPORT_HAS_<PART> for each part that is wanted and whose dependency is here.
option(ARRAYPORT_TESTS "Build the tests" OFF)
option(ARRAYPORT_BENCHMARKS "Build the benchmarks" OFF)

function(arrayport_optional_part part description found why_not)
  option(ARRAYPORT_${part} "Build ${description}" ON)
  set(ARRAYPORT_HAS_${part} OFF PARENT_SCOPE)
  if(NOT ARRAYPORT_${part})
    message(NOTICE "arrayport: ${description} is off: ARRAYPORT_${part} is OFF")
  elseif(NOT found)
    message(NOTICE "arrayport: ${description} is off: ${why_not}")
  else()
    set(ARRAYPORT_HAS_${part} ON PARENT_SCOPE)
  endif()
endfunction()

include("${PROJECT_SOURCE_DIR}/plugins/cuda/CudaHeaders.cmake")
arrayport_optional_part(CUDA "the CUDA plugin" "${ARRAYPORT_CUDA_INCLUDE_DIRS}" "${ARRAYPORT_CUDA_MISSING}")

# This prefers the system's ICD loader to the copy that the CUDA Toolkit may carry.
find_package(OpenCL QUIET)
arrayport_optional_part(OPENCL "the OpenCL plugin" "${OpenCL_FOUND}" "the OpenCL ICD loader was not found")

# FFTW is under the GPL, and so is a CPU plugin that links it.
find_library(FFTW_DOUBLE fftw3)
find_library(FFTW_SINGLE fftw3f)
find_file(FFTW_HEADER fftw3.h)
if(FFTW_SINGLE AND FFTW_HEADER)
  file(STRINGS "${FFTW_HEADER}" fftw_is_recent REGEX planner_nthreads LIMIT_COUNT 1)
endif()
arrayport_optional_part(FFTW "the CPU plugin's FFT" "${fftw_is_recent}" "FFTW 3.3.9 or later was not found")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
  arrayport_optional_part(XBYAK "the CPU plugin's assembler" "${XBYAK_INCLUDE_DIR}" "Xbyak was not found")

  include(CheckLibraryExists)
  set(CMAKE_REQUIRED_QUIET ON)
  check_library_exists(mvec _ZGVbN2v_erf "" LIBMVEC_HAS_ERF)
  arrayport_optional_part(LIBMVEC "the use of glibc's libmvec" "${LIBMVEC_HAS_ERF}"
                          "glibc is older than 2.35, so SLEEF takes its place")
endif()

find_package(CLI11 QUIET)
arrayport_optional_part(CLI "the arrayport command" "${CLI11_FOUND}" "CLI11 was not found")

find_program(MKOCTFILE mkoctfile)
find_program(OCTAVE_CLI octave-cli)
set(octave_is_usable "${MKOCTFILE}")
set(octave_problem "Octave's mkoctfile was not found")
if(MKOCTFILE AND NOT ARRAYPORT_OCTAVE STREQUAL OFF)
  execute_process(COMMAND "${MKOCTFILE}" -p OCTINCLUDEDIR OUTPUT_VARIABLE octave_headers
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET octave_headers PARENT_PATH octave_include_root)
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang) # before Octave 10, they use a vector of an incomplete type
    try_compile(octave_is_usable SOURCE_FROM_CONTENT octave.cpp "#include <octave/oct.h>\nint main() {}"
                CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${octave_include_root}" NO_CACHE)
    set(octave_problem "Clang does not take this Octave's headers as C++20; build with GCC")
  endif()
endif()
arrayport_optional_part(OCTAVE "the Octave binding" "${octave_is_usable}" "${octave_problem}")

find_package(MPI QUIET COMPONENTS C)
arrayport_optional_part(MPI "Octave's way to other ranks" "${MPI_C_FOUND}" "MPI was not found")
