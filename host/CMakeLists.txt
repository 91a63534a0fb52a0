find_package(Boost 1.81 CONFIG REQUIRED)
find_package(dlpack REQUIRED)

# What the library exports only for our own binding and tests. It is not installed, so it may change.
add_library(arrayport_internal INTERFACE)
target_include_directories(arrayport_internal INTERFACE internal)

# The layers are object libraries, so that tests can reach what the library hides.
add_library(arrayport_host_settings INTERFACE)
target_include_directories(arrayport_host_settings INTERFACE include src)
target_link_libraries(arrayport_host_settings INTERFACE
  arrayport::sdk arrayport_internal Boost::headers dlpack::dlpack)
# GCC 12 misjudges the inline storage of Boost's small_vector.
target_compile_options(arrayport_host_settings INTERFACE
  $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)

add_library(arrayport_json OBJECT src/boost_json.cpp src/json.cpp src/json_syntax.cpp src/spelling.cpp)
target_link_libraries(arrayport_json PUBLIC arrayport_host_settings)

add_subdirectory(src/loader)

foreach(layer plan device graph run array)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${layer}/*.cpp)
  add_library(arrayport_${layer} OBJECT ${sources})
  target_link_libraries(arrayport_${layer} PUBLIC arrayport_host_settings)
  # A call from one public function to another needs no lookup.
  target_compile_options(arrayport_${layer} PRIVATE -fno-semantic-interposition)
endforeach()

target_link_libraries(arrayport_run PRIVATE arrayport::reference)
target_link_libraries(arrayport_array PRIVATE arrayport::reference)

add_library(arrayport SHARED src/shape.cpp src/strided.cpp)
add_library(arrayport::host ALIAS arrayport)
target_include_directories(arrayport PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(arrayport
  PUBLIC arrayport::sdk
  PRIVATE arrayport_loader arrayport_plan arrayport_device arrayport_graph arrayport_run arrayport_array)
target_link_options(arrayport PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic-functions
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/src/exports.map")
add_dependencies(arrayport arrayport_probe)
set_target_properties(arrayport PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

add_subdirectory(src/c)
