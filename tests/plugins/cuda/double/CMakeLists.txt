# They take the real libraries' names, so LD_LIBRARY_PATH is all that it takes to stand in for them.
find_package(Boost 1.81 REQUIRED COMPONENTS context)

find_program(LLVM_OPT NAMES opt-14 opt REQUIRED)
find_program(LLVM_LLC NAMES llc-14 llc REQUIRED)
find_file(CUDA_LIBDEVICE libdevice.10.bc REQUIRED
  HINTS "${CUDAToolkit_BIN_DIR}/../nvvm/libdevice" PATHS /usr/lib/nvidia-cuda-toolkit/libdevice)
set(libdevice "${CMAKE_CURRENT_SOURCE_DIR}/libdevice")
add_custom_command(OUTPUT libdevice.o
  COMMAND python3 "${libdevice}/retarget.py" "${LLVM_OPT}" "${LLVM_LLC}" "${CUDA_LIBDEVICE}"
          "${libdevice}/functions.def" libdevice.o
  DEPENDS libdevice/retarget.py libdevice/functions.def "${CUDA_LIBDEVICE}")
file(MAKE_DIRECTORY "${CUDA_DOUBLE_DIR}")
foreach(header prelude.inc kernel_interface.hpp libdevice/functions.def)
  configure_file(${header} "${CUDA_DOUBLE_DIR}/" COPYONLY)
endforeach()

add_library(cuda_double SHARED contexts.cpp kernels.cpp memory.cpp libdevice/instructions.cpp libdevice.o)
target_link_options(cuda_double PRIVATE LINKER:--no-undefined)
set_target_properties(cuda_double PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_link_libraries(cuda_double PRIVATE Boost::context)

add_library(nvrtc_builtins_double SHARED nvrtc_builtins.c)
set_target_properties(nvrtc_builtins_double PROPERTIES
  OUTPUT_NAME nvrtc-builtins SOVERSION ${CUDAToolkit_VERSION_MAJOR}.1000)
add_library(nvrtc_double SHARED nvrtc.cpp)
set_target_properties(nvrtc_double PROPERTIES OUTPUT_NAME nvrtc SOVERSION ${CUDAToolkit_VERSION_MAJOR})
target_compile_definitions(nvrtc_double PRIVATE
  BUILTINS="$<TARGET_SONAME_FILE_NAME:nvrtc_builtins_double>"
  CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
  HOST_COMPILER="${CMAKE_CXX_COMPILER}"
  REAL_NVRTC="$<TARGET_FILE:CUDA::nvrtc>")

# One library answers to the names of four.
file(GLOB stand_ins CONFIGURE_DEPENDS libraries/*.cpp)
add_library(cuda_libraries_double SHARED ${stand_ins})
find_library(FFTW_DOUBLE fftw3 REQUIRED)
target_link_libraries(cuda_libraries_double PRIVATE cuda_double arrayport::lapack "${FFTW_DOUBLE}")
target_compile_options(cuda_libraries_double PRIVATE -O0)
math(EXPR one_less "${CUDAToolkit_VERSION_MAJOR} - 1")
foreach(name cublas.so.${CUDAToolkit_VERSION_MAJOR} cufft.so.${one_less} cusolver.so.${one_less} cusparse.so.12)
  file(CREATE_LINK libcuda_libraries_double.so "${CUDA_DOUBLE_DIR}/lib${name}" SYMBOLIC)
endforeach()

foreach(library cuda_double nvrtc_double nvrtc_builtins_double cuda_libraries_double)
  set_target_properties(${library} PROPERTIES
    CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY "${CUDA_DOUBLE_DIR}")
  target_include_directories(${library} SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
