# One C source, built as a sound plugin and once for each fault that it can have.
set(fixtures "${PROJECT_BINARY_DIR}/tests/loader-fixtures")
set(flavours sound cpu_only no_device short_table too_short newer_table no_table no_entry
             wrong_version null_function endless few_operands undefined_symbol lost_dependency
             crashing exiting broken_driver)
foreach(flavour IN LISTS flavours)
  string(TOUPPER ${flavour} macro)
  add_library(fixture_${flavour} MODULE fixture_plugin.c)
  target_compile_definitions(fixture_${flavour} PRIVATE FLAVOUR=${macro})
  target_link_libraries(fixture_${flavour} PRIVATE arrayport::sdk)
  # The linter sees every flavour's code in the first.
  string(COMPARE EQUAL ${flavour} sound is_first)
  set_target_properties(fixture_${flavour} PROPERTIES PREFIX "" OUTPUT_NAME ${flavour}
    LIBRARY_OUTPUT_DIRECTORY "${fixtures}" EXPORT_COMPILE_COMMANDS ${is_first})
endforeach()

# A library that is there to link against, but not on the search path at run time.
add_library(fixture_vendor SHARED fixture_vendor.c)
target_link_libraries(fixture_vendor PRIVATE arrayport::sdk)
set_target_properties(fixture_vendor PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${fixtures}/hidden")
target_link_libraries(fixture_lost_dependency PRIVATE fixture_vendor)
set_target_properties(fixture_lost_dependency PROPERTIES SKIP_BUILD_RPATH ON)

arrayport_add_gtest(loader
  SOURCES config_test.cpp registry_test.cpp representation_json_test.cpp
  LIBRARIES arrayport_loader GTest::gmock)
target_compile_definitions(loader_test PRIVATE FIXTURES="${fixtures}")
list(TRANSFORM flavours PREPEND fixture_)
add_dependencies(loader_test ${flavours} arrayport_probe)
# The test holds a loader of its own, which looks beside the test's folder.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/tests/lib/arrayport/plugins")
file(CREATE_LINK "${ARRAYPORT_PLUGIN_DIR}/arrayport-probe"
     "${PROJECT_BINARY_DIR}/tests/lib/arrayport/plugins/arrayport-probe" SYMBOLIC)
