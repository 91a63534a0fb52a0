add_library(arrayport_sdk INTERFACE)
add_library(arrayport::sdk ALIAS arrayport_sdk)
target_include_directories(arrayport_sdk INTERFACE include)
target_compile_features(arrayport_sdk INTERFACE cxx_std_20)

add_subdirectory(reference)
add_subdirectory(conformance)
