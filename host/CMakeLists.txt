find_package(Boost 1.81 REQUIRED COMPONENTS json)

# The layers are object libraries, so that tests can reach what the library hides.
add_library(arrayport_host_settings INTERFACE)
target_include_directories(arrayport_host_settings INTERFACE include src)
target_link_libraries(arrayport_host_settings INTERFACE arrayport::sdk Boost::headers)

add_subdirectory(src/loader)
