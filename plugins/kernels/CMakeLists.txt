add_library(arrayport_kernels INTERFACE)
add_library(arrayport::kernels ALIAS arrayport_kernels)
target_include_directories(arrayport_kernels INTERFACE include)
target_link_libraries(arrayport_kernels INTERFACE arrayport::sdk)
