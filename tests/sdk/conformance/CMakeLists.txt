arrayport_add_plugin(faulty SOURCES faulty_plugin.cpp DIRECTORY "${PROJECT_BINARY_DIR}/tests/faulty")
target_include_directories(faulty_plugin PRIVATE "${PROJECT_SOURCE_DIR}/sdk/conformance/src")
target_link_libraries(faulty_plugin PRIVATE arrayport::conformance)
