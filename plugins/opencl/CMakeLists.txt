# This folder is also a project of its own, which needs only an installed SDK.
if(NOT PROJECT_NAME STREQUAL "arrayport")
  cmake_minimum_required(VERSION 3.25)
  project(arrayport_opencl LANGUAGES C CXX)
  find_package(arrayport 0.2 REQUIRED COMPONENTS sdk)
  find_package(OpenCL REQUIRED)
endif()

arrayport_add_plugin(opencl PRIORITY 10 PARTS kernels options
  SOURCES device.cpp devices.cpp queue.cpp routines/clblast_check.cpp routines/factorizations.cpp routines/fourier.cpp
  routines/products.cpp routines/routines.cpp)
target_compile_definitions(opencl_plugin PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(opencl_plugin PRIVATE .)
target_link_libraries(opencl_plugin PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

# Only the headers are needed. Without a library, the plugin declines the work that is too large for
# its own kernels.
function(use_if_found library header)
  string(TOLOWER ${library} file)
  string(TOUPPER ${library}_HEADERS folder)
  find_path(${folder} ${header})
  if(${folder})
    target_include_directories(opencl_plugin SYSTEM PRIVATE "${${folder}}")
    target_sources(opencl_plugin PRIVATE routines/${file}.cpp)
  else()
    message(NOTICE "arrayport: the OpenCL plugin does without ${library}: ${header} was not found")
    target_sources(opencl_plugin PRIVATE routines/without_${file}.cpp)
  endif()
endfunction()
use_if_found(CLBlast clblast_c.h)
use_if_found(VkFFT vkFFT.h)
# Its 30,000 lines only print kernels.
set_source_files_properties(routines/vkfft.cpp PROPERTIES COMPILE_OPTIONS -O0)
