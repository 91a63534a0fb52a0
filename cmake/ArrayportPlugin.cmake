# arrayport_add_plugin(<name> SOURCES <file>... [PRIORITY <n>] [DIRECTORY <folder>])
#
# Builds the target <name>_plugin as <name>.so, and writes its manifest <name>.json beside it.
# Among providers that are otherwise equal, the highest priority wins.
function(arrayport_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRIORITY;DIRECTORY" "SOURCES")
  if(NOT DEFINED arg_PRIORITY)
    set(arg_PRIORITY 0)
  endif()
  if(NOT arg_DIRECTORY)
    set(arg_DIRECTORY "${ARRAYPORT_PLUGIN_DIR}")
  endif()

  add_library(${name}_plugin MODULE ${arg_SOURCES})
  set_target_properties(${name}_plugin PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${arg_DIRECTORY}")
  target_link_libraries(${name}_plugin PRIVATE arrayport::sdk)
  target_link_options(${name}_plugin PRIVATE LINKER:--no-undefined
    "LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin_exports.map")

  file(GENERATE OUTPUT "${arg_DIRECTORY}/${name}.json" CONTENT "{
  \"name\": \"${name}\",
  \"contract_version\": 1,
  \"library\": \"$<TARGET_FILE_NAME:${name}_plugin>\",
  \"priority\": ${arg_PRIORITY}
}
")
endfunction()
