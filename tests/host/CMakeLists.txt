arrayport_add_gtest(host SOURCES runtime_test.cpp LIBRARIES arrayport::host)
target_compile_definitions(host_test PRIVATE FAULTY_FOLDER="${PROJECT_BINARY_DIR}/tests/faulty")
