# This folder is also a project of its own, which needs only an installed SDK.
if(NOT PROJECT_NAME STREQUAL "arrayport")
  cmake_minimum_required(VERSION 3.25)
  project(arrayport_cuda LANGUAGES C CXX)
  find_package(arrayport 0.2 REQUIRED COMPONENTS sdk)
  include(CudaHeaders.cmake)
  if(NOT ARRAYPORT_CUDA_INCLUDE_DIRS)
    message(FATAL_ERROR "${ARRAYPORT_CUDA_MISSING}")
  endif()
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

# Nothing links a CUDA library, so the plugin loads, and says why it has no device, on any machine.
add_library(arrayport_cuda_driver STATIC compiler.cpp driver.cpp toolkit.cpp)
target_include_directories(arrayport_cuda_driver PUBLIC .)
target_include_directories(arrayport_cuda_driver SYSTEM PUBLIC ${ARRAYPORT_CUDA_INCLUDE_DIRS})
target_link_libraries(arrayport_cuda_driver PUBLIC arrayport::kernels ${CMAKE_DL_LIBS})

arrayport_add_plugin(cuda PRIORITY 20 PARTS kernels options
  SOURCES description.cpp device.cpp staging.cpp stream.cpp
  routines/cublas.cpp routines/cufft.cpp routines/cusolver.cpp routines/cusparse.cpp routines/routines.cpp)
target_link_libraries(cuda_plugin PRIVATE arrayport_cuda_driver)
