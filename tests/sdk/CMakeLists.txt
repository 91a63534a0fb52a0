arrayport_add_gtest(sdk
  SOURCES checked_size_test.cpp plugin_test.cpp program_check_test.cpp routine_test.cpp)
