find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

arrayport_add_test(hardware_check COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check_bundle" "${PROJECT_BINARY_DIR}")
arrayport_add_test(layers
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py"
  ENVIRONMENT "LIBRARIES=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" "PLUGINS=${ARRAYPORT_PLUGIN_DIR}"
              "LINKED=$<TARGET_FILE:fixture_lost_dependency>"
              "LINKED_TO=$<TARGET_FILE:fixture_vendor>")
