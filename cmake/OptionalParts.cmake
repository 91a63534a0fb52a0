# Sets ARRAYPORT_HAS_<PART> for each part that is wanted and whose dependency is here.
option(ARRAYPORT_TESTS "Build the tests" OFF)
option(ARRAYPORT_BENCHMARKS "Build the benchmarks" OFF)

function(arrayport_optional_part part description found missing)
  option(ARRAYPORT_${part} "Build ${description}" ON)
  set(ARRAYPORT_HAS_${part} OFF PARENT_SCOPE)
  if(NOT ARRAYPORT_${part})
    message(NOTICE "arrayport: ${description} is off: ARRAYPORT_${part} is OFF")
  elseif(NOT found)
    message(NOTICE "arrayport: ${description} is off: ${missing} was not found")
  else()
    set(ARRAYPORT_HAS_${part} ON PARENT_SCOPE)
  endif()
endfunction()

find_package(CUDAToolkit QUIET)
arrayport_optional_part(CUDA "the CUDA plugin" "${CUDAToolkit_FOUND}" "the CUDA Toolkit")

# This prefers the system's ICD loader to the copy that the CUDA Toolkit may carry.
find_package(OpenCL QUIET)
arrayport_optional_part(OPENCL "the OpenCL plugin" "${OpenCL_FOUND}" "the OpenCL ICD loader")

# FFTW is under the GPL, and so is a CPU plugin that links it.
find_library(FFTW_DOUBLE fftw3)
find_library(FFTW_SINGLE fftw3f)
arrayport_optional_part(FFTW "the CPU plugin's FFT" "${FFTW_SINGLE}" "FFTW")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h)
  arrayport_optional_part(XBYAK "the CPU plugin's assembler" "${XBYAK_INCLUDE_DIR}" "Xbyak")
endif()

find_program(MKOCTFILE mkoctfile)
find_program(OCTAVE_CLI octave-cli)
arrayport_optional_part(OCTAVE "the Octave binding" "${MKOCTFILE}" "Octave's mkoctfile")

find_package(MPI QUIET COMPONENTS C)
arrayport_optional_part(MPI "Octave's way to other ranks" "${MPI_C_FOUND}" "MPI")
