add_library(arrayport_loader OBJECT
  ../json.cpp ../json_syntax.cpp ../representation_json.cpp ../spelling.cpp
  config.cpp json_file.cpp manifest.cpp plugin.cpp registry.cpp setting_values.cpp)
target_link_libraries(arrayport_loader
  PUBLIC arrayport_host_settings
  PRIVATE Boost::json ${CMAKE_DL_LIBS})
