# They take the real libraries' names, so LD_LIBRARY_PATH is all that it takes to stand in for them.
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS context)

find_program(LLVM_OPT NAMES opt-14 opt REQUIRED)
find_program(LLVM_LLC NAMES llc-14 llc REQUIRED)
find_file(CUDA_LIBDEVICE libdevice.10.bc REQUIRED
  HINTS "${CUDAToolkit_BIN_DIR}/../nvvm/libdevice" PATHS /usr/lib/nvidia-cuda-toolkit/libdevice)
set(libdevice "${CMAKE_CURRENT_SOURCE_DIR}/libdevice")
add_custom_command(OUTPUT libdevice.o
  COMMAND python3 "${libdevice}/retarget.py" "${LLVM_OPT}" "${LLVM_LLC}" "${CUDA_LIBDEVICE}"
          "${libdevice}/functions.def" libdevice.o
  DEPENDS libdevice/retarget.py libdevice/functions.def "${CUDA_LIBDEVICE}")
file(MAKE_DIRECTORY "${CUDA_MOCK_DIR}")
foreach(header prelude.inc kernel_interface.hpp libdevice/functions.def)
  configure_file(${header} "${CUDA_MOCK_DIR}/" COPYONLY)
endforeach()

add_library(cuda_mock_host_build OBJECT host_build.cpp)
target_compile_definitions(cuda_mock_host_build PRIVATE HOST_COMPILER="${CMAKE_CXX_COMPILER}")
target_compile_options(cuda_mock_host_build PRIVATE -O0)

add_library(cuda_mock SHARED compiles.cpp contexts.cpp devices.cpp launches.cpp memory.cpp meter.cpp
                             modules.cpp streams.cpp libdevice/instructions.cpp libdevice.o)
target_link_options(cuda_mock PRIVATE LINKER:--no-undefined)
set_target_properties(cuda_mock PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
target_link_libraries(cuda_mock PRIVATE Boost::context cuda_mock_host_build)

add_library(nvrtc_builtins_mock SHARED nvrtc_builtins.c)
set_target_properties(nvrtc_builtins_mock PROPERTIES
  OUTPUT_NAME nvrtc-builtins SOVERSION ${CUDAToolkit_VERSION_MAJOR}.1000)
add_library(nvrtc_mock SHARED nvrtc.cpp)
set_target_properties(nvrtc_mock PROPERTIES OUTPUT_NAME nvrtc SOVERSION ${CUDAToolkit_VERSION_MAJOR})
target_link_libraries(nvrtc_mock PRIVATE cuda_mock_host_build)
target_compile_definitions(nvrtc_mock PRIVATE
  BUILTINS="$<TARGET_SONAME_FILE_NAME:nvrtc_builtins_mock>"
  CUDA_MAJOR=${CUDAToolkit_VERSION_MAJOR}
  REAL_NVRTC="$<TARGET_FILE:CUDA::nvrtc>")

# One library answers to the names of four.
file(GLOB stand_ins CONFIGURE_DEPENDS libraries/*.cpp)
add_library(cuda_libraries_mock SHARED ${stand_ins})
find_library(FFTW_DOUBLE fftw3 REQUIRED)
target_link_libraries(cuda_libraries_mock PRIVATE cuda_mock arrayport::lapack "${FFTW_DOUBLE}")
target_compile_options(cuda_libraries_mock PRIVATE -O0)
math(EXPR one_less "${CUDAToolkit_VERSION_MAJOR} - 1")
foreach(name cublas.so.${CUDAToolkit_VERSION_MAJOR} cufft.so.${one_less} cusolver.so.${one_less} cusparse.so.12)
  file(CREATE_LINK libcuda_libraries_mock.so "${CUDA_MOCK_DIR}/lib${name}" SYMBOLIC)
endforeach()

foreach(library cuda_mock nvrtc_mock nvrtc_builtins_mock cuda_libraries_mock)
  set_target_properties(${library} PROPERTIES
    CXX_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY "${CUDA_MOCK_DIR}")
  target_include_directories(${library} SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(${library} PRIVATE ${CMAKE_DL_LIBS})
endforeach()
