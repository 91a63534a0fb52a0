find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(python Python3::Interpreter -B)
if(ARRAYPORT_HAS_OCTAVE)
  arrayport_add_test(hardware_check FULL COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.py"
    ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}" "PYTHONPATH=${PROJECT_SOURCE_DIR}/benchmarks"
                "PYTHON_WITH_NUMPY=${PYTHON_WITH_NUMPY}")
endif()
arrayport_add_test(abi COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/abi_test.py")
foreach(name manual packages sdk_alone)
  arrayport_add_test(${name} COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py"
                     ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}")
endforeach()
foreach(case FetchContent SourceArchive)
  arrayport_add_test(packages_${case}_full FULL
    COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/packages_test.py" ${case}
    ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}" FULL=1)
endforeach()
arrayport_add_test(set_up COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/set_up_test.py")
arrayport_add_test(layers
  COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py"
  ENVIRONMENT "LIBRARIES=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}" "PLUGINS=${ARRAYPORT_PLUGIN_DIR}"
              "LINKED=$<TARGET_FILE:fixture_lost_dependency>"
              "LINKED_TO=$<TARGET_FILE:fixture_vendor>")

arrayport_add_test(comparison
  COMMAND "${PYTHON_WITH_NUMPY}" -B "${CMAKE_CURRENT_SOURCE_DIR}/comparison_test.py"
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/benchmarks")
