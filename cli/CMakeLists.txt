add_executable(arrayport_cli bench.cpp case_watch.cpp check.cpp config.cpp devices.cpp main.cpp workloads.cpp)
set_target_properties(arrayport_cli PROPERTIES OUTPUT_NAME arrayport)
# The kit needs a plugin's own table, which the host's API does not give out.
target_link_libraries(arrayport_cli PRIVATE
  arrayport::host arrayport::conformance arrayport_loader CLI11::CLI11)
target_compile_definitions(arrayport_cli PRIVATE ARRAYPORT_VERSION="${PROJECT_VERSION}")
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
