# This folder is also a project of its own, which installs the SDK and needs nothing else.
if(NOT PROJECT_NAME STREQUAL "arrayport")
  cmake_minimum_required(VERSION 3.25)
  include(cmake/Version.cmake)
  project(arrayport_sdk VERSION ${ARRAYPORT_VERSION} LANGUAGES C)
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/ArrayportPlugin.cmake)
include(cmake/PkgConfig.cmake)

add_library(arrayport_sdk INTERFACE)
add_library(arrayport::sdk ALIAS arrayport_sdk)
set_target_properties(arrayport_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(arrayport_sdk INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(arrayport_sdk INTERFACE cxx_std_20)

set_property(GLOBAL PROPERTY ARRAYPORT_SDK_FOLDER "${CMAKE_CURRENT_SOURCE_DIR}")
if(PROJECT_NAME STREQUAL "arrayport" AND ARRAYPORT_HAS_CLI)
  arrayport_add_sdk_part(evaluator)
  add_subdirectory(conformance)
endif()

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/arrayport")
set(installed_plugins "${CMAKE_INSTALL_LIBDIR}/arrayport/plugins")
set_property(GLOBAL PROPERTY ARRAYPORT_INSTALLED_PLUGINS "${installed_plugins}")
set(installed_parts "${CMAKE_INSTALL_DATADIR}/arrayport/sdk")
file(RELATIVE_PATH package_to_parts "${CMAKE_INSTALL_FULL_LIBDIR}/cmake/arrayport"
                                    "${CMAKE_INSTALL_FULL_DATADIR}/arrayport/sdk")
configure_file(cmake/arrayportConfig.cmake.in arrayportConfig.cmake @ONLY)
write_basic_package_version_file(arrayportConfigVersion.cmake
  VERSION ${ARRAYPORT_VERSION} COMPATIBILITY SameMajorVersion)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME sdk)
install(TARGETS arrayport_sdk EXPORT arrayportSdkTargets
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT arrayportSdkTargets NAMESPACE arrayport:: DESTINATION "${package}")
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES cmake/ArrayportPlugin.cmake cmake/plugin_exports.map
              "${CMAKE_CURRENT_BINARY_DIR}/arrayportConfig.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/arrayportConfigVersion.cmake"
        DESTINATION "${package}")
install(FILES example/CMakeLists.txt example/toy.cpp DESTINATION "${installed_parts}/example")
get_property(parts GLOBAL PROPERTY ARRAYPORT_SDK_PARTS)
install(DIRECTORY ${parts} DESTINATION "${installed_parts}")
arrayport_install_pkg_config(arrayport-sdk "The contract and helpers for arrayport plugins" "" sdk)
