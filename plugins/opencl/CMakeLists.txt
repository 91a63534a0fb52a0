find_package(Boost 1.81 REQUIRED COMPONENTS json)

arrayport_add_plugin(opencl PRIORITY 10 SOURCES device.cpp devices.cpp queue.cpp)
target_compile_definitions(opencl_plugin PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(opencl_plugin PRIVATE arrayport::kernels Boost::json OpenCL::OpenCL)
