file(STRINGS "${octave_headers}/version.h" major REGEX "define OCTAVE_MAJOR_VERSION")
string(REGEX MATCH "[0-9]+" major "${major}")
set(ARRAYPORT_OCTAVE_MAJOR ${major} CACHE INTERNAL "")

# The folder to put on Octave's path.
set(ARRAYPORT_OCTAVE_DIR "${PROJECT_BINARY_DIR}/octave" CACHE INTERNAL "")

# Octave's own symbols come from the interpreter that loads the module.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(arrayport_octave MODULE ${sources})
set_target_properties(arrayport_octave PROPERTIES
  PREFIX "" OUTPUT_NAME __arrayport__ SUFFIX .oct LIBRARY_OUTPUT_DIRECTORY "${ARRAYPORT_OCTAVE_DIR}")
# Octave's headers mark nothing for export, not even the function that it looks up here.
set_target_properties(arrayport_octave PROPERTIES CXX_VISIBILITY_PRESET default)
target_compile_options(arrayport_octave PRIVATE -fno-semantic-interposition)
target_include_directories(arrayport_octave PRIVATE src)
target_include_directories(arrayport_octave SYSTEM PRIVATE "${octave_include_root}")
target_link_libraries(arrayport_octave PRIVATE arrayport::host arrayport_internal)
# Values and methods outlive any attempt to unload their code.
target_link_options(arrayport_octave PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)

if(ARRAYPORT_HAS_MPI)
  add_subdirectory(mpi)
endif()

file(GLOB_RECURSE functions CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/functions"
     functions/*)
foreach(function IN LISTS functions)
  configure_file("functions/${function}" "${ARRAYPORT_OCTAVE_DIR}/${function}" COPYONLY)
endforeach()
# A function that has moved or gone since the last build would otherwise stay on Octave's path.
file(GLOB_RECURSE copies RELATIVE "${ARRAYPORT_OCTAVE_DIR}" "${ARRAYPORT_OCTAVE_DIR}/*.m")
list(REMOVE_ITEM copies ${functions})
foreach(stale IN LISTS copies)
  file(REMOVE "${ARRAYPORT_OCTAVE_DIR}/${stale}")
endforeach()
