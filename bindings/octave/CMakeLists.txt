execute_process(COMMAND "${MKOCTFILE}" -p OCTINCLUDEDIR OUTPUT_VARIABLE octave_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET octave_headers PARENT_PATH octave_include_root)

# The folder to put on Octave's path.
set(ARRAYPORT_OCTAVE_DIR "${PROJECT_BINARY_DIR}/octave" CACHE INTERNAL "")

# Octave's own symbols come from the interpreter that loads the module.
add_library(arrayport_octave MODULE
  src/convert.cpp
  src/fallback.cpp
  src/indexing.cpp
  src/interpreter.cpp
  src/method.cpp
  src/methods/creation.cpp
  src/methods/elementwise.cpp
  src/methods/generic.cpp
  src/methods/identity.cpp
  src/methods/reductions.cpp
  src/methods/shape.cpp
  src/module.cpp
  src/operators.cpp
  src/session.cpp
  src/value.cpp)
set_target_properties(arrayport_octave PROPERTIES
  PREFIX "" OUTPUT_NAME __arrayport__ SUFFIX .oct LIBRARY_OUTPUT_DIRECTORY "${ARRAYPORT_OCTAVE_DIR}")
target_include_directories(arrayport_octave PRIVATE src)
target_include_directories(arrayport_octave SYSTEM PRIVATE "${octave_include_root}")
target_link_libraries(arrayport_octave PRIVATE arrayport::host)
# Values and methods outlive any attempt to unload their code.
target_link_options(arrayport_octave PRIVATE LINKER:-z,nodelete)

file(GLOB_RECURSE functions CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/functions"
     functions/*)
foreach(function IN LISTS functions)
  configure_file("functions/${function}" "${ARRAYPORT_OCTAVE_DIR}/${function}" COPYONLY)
endforeach()
