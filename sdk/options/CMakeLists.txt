find_package(Boost 1.81 CONFIG REQUIRED)

add_library(arrayport_options STATIC options.cpp)
add_library(arrayport::options ALIAS arrayport_options)
target_include_directories(arrayport_options PUBLIC include)
target_link_libraries(arrayport_options PRIVATE arrayport::sdk Boost::headers)
