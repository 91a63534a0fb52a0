find_package(Iconv REQUIRED)

add_library(arrayport_loader OBJECT ../representation_json.cpp
  config.cpp json_file.cpp manifest.cpp plugin.cpp probe.cpp registry.cpp setting_values.cpp)
target_link_libraries(arrayport_loader
  PUBLIC arrayport_host_settings
  PRIVATE arrayport_json $<TARGET_OBJECTS:arrayport_json> Iconv::Iconv ${CMAKE_DL_LIBS})
set_source_files_properties(manifest.cpp PROPERTIES
  COMPILE_DEFINITIONS ARRAYPORT_SONAME="$<TARGET_SONAME_FILE_NAME:arrayport>")
# In a unity build, GCC takes a source file for a header that others might include.
target_compile_options(arrayport_loader PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

add_executable(arrayport_probe probe/main.c)
target_link_libraries(arrayport_probe PRIVATE arrayport::sdk ${CMAKE_DL_LIBS})
set_target_properties(arrayport_probe PROPERTIES
  OUTPUT_NAME arrayport-probe RUNTIME_OUTPUT_DIRECTORY "$<1:${ARRAYPORT_PLUGIN_DIR}>")
