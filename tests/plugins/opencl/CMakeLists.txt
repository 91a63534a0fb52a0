set(check arrayport_cli check opencl)
set(as_a_gpu --options [[{"shape": "gpu"}]])
arrayport_add_test(opencl_kit COMMAND ${check} KIT)
arrayport_add_test(opencl_kit_shaped_for_a_gpu COMMAND ${check} ${as_a_gpu} KIT)
arrayport_add_test(opencl_kit_full COMMAND ${check} --full KIT FULL)
arrayport_add_test(opencl_kit_shaped_for_a_gpu_full COMMAND ${check} ${as_a_gpu} --full KIT FULL)

find_program(OCLGRIND oclgrind REQUIRED)
arrayport_add_test(opencl_kit_under_oclgrind KIT
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind" $<TARGET_FILE:arrayport_cli>)
