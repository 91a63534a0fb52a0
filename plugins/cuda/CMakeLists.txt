# Nothing links a CUDA library, so the plugin loads, and says why it has no device, on any machine.
add_library(arrayport_cuda_driver STATIC compiler.cpp driver.cpp toolkit.cpp)
target_include_directories(arrayport_cuda_driver PUBLIC .)
target_include_directories(arrayport_cuda_driver SYSTEM PUBLIC ${ARRAYPORT_CUDA_INCLUDE_DIRS})
target_link_libraries(arrayport_cuda_driver PUBLIC arrayport::kernels ${CMAKE_DL_LIBS})

arrayport_add_plugin(cuda PRIORITY 20 SOURCES description.cpp device.cpp staging.cpp stream.cpp
  routines/cublas.cpp routines/cufft.cpp routines/cusolver.cpp routines/cusparse.cpp routines/routines.cpp)
target_link_libraries(cuda_plugin PRIVATE arrayport_cuda_driver arrayport::options)
