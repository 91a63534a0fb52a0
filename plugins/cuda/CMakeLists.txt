# It links no CUDA library, so it loads, and says why it has no device, on any machine.
arrayport_add_plugin(cuda PRIORITY 20 SOURCES compiler.cpp device.cpp driver.cpp staging.cpp stream.cpp
  toolkit.cpp routines/cublas.cpp routines/cufft.cpp routines/cusolver.cpp routines/cusparse.cpp
  routines/routines.cpp)
target_include_directories(cuda_plugin PRIVATE .)
target_include_directories(cuda_plugin SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(cuda_plugin PRIVATE arrayport::kernels arrayport::options ${CMAKE_DL_LIBS})
