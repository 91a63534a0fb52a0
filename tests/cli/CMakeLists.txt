arrayport_add_test(cli COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/cli_test.py"
                   ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}")
