# The installed tree, apart from the SDK and the plugins. Every path in it is relative, so it may be
# moved. The components are sdk, runtime, development, octave and manual.
set(lib "${CMAKE_INSTALL_LIBDIR}")

set_target_properties(arrayport PROPERTIES EXPORT_NAME host)
set_target_properties(arrayport_c PROPERTIES EXPORT_NAME c INSTALL_RPATH "$ORIGIN")
install(TARGETS arrayport arrayport_c EXPORT arrayportHostTargets
        LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT arrayportHostTargets NAMESPACE arrayport:: DESTINATION "${lib}/cmake/arrayport"
        COMPONENT development)
install(DIRECTORY host/include/ TYPE INCLUDE COMPONENT development)
arrayport_install_pkg_config(arrayport "${PROJECT_DESCRIPTION}: the C++20 API"
                             [[-L${libdir} -larrayport]] development)
arrayport_install_pkg_config(arrayport-c "${PROJECT_DESCRIPTION}: the C API"
                             [[-L${libdir} -larrayport_c]] development)

if(ARRAYPORT_HAS_CLI)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_target_properties(arrayport_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  install(TARGETS arrayport_cli COMPONENT runtime)
endif()
get_property(plugins GLOBAL PROPERTY ARRAYPORT_INSTALLED_PLUGINS)
install(TARGETS arrayport_probe DESTINATION "${plugins}" COMPONENT runtime)

# These lie as they do in the source tree, so that the manual's links hold.
set(manual "${CMAKE_INSTALL_DATADIR}/arrayport")
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${manual}" COMPONENT manual)
install(DIRECTORY docs examples DESTINATION "${manual}" COMPONENT manual
        PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)

set(licences "arrayport is under the Apache License, version 2.0.")
if(ARRAYPORT_HAS_OCTAVE)
  string(APPEND licences "\nThe Octave binding is under the GPL, version 3 or later, as Octave requires.")
endif()
if(ARRAYPORT_HAS_FFTW)
  string(APPEND licences "\nThis build's CPU plugin links FFTW (GPL-2.0-or-later), so that plugin is under"
                         "\nthe GPL, version 3 or later. -DARRAYPORT_FFTW=OFF builds it without.")
endif()
configure_file(packaging/copyright.in copyright @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/copyright" TYPE DOC COMPONENT runtime)

if(ARRAYPORT_HAS_OCTAVE)
  # The libraries are two folders up from the binding, or inside it in the Octave package.
  set(binding "${lib}/arrayport/octave")
  set_target_properties(arrayport_octave PROPERTIES INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../..")
  install(TARGETS arrayport_octave DESTINATION "${binding}" COMPONENT octave)
  if(TARGET arrayport_mpi)
    install(TARGETS arrayport_mpi DESTINATION "${binding}" COMPONENT octave)
  endif()
  install(DIRECTORY bindings/octave/functions/ DESTINATION "${binding}" COMPONENT octave)

  string(TIMESTAMP today %Y-%m-%d UTC)
  math(EXPR next_octave "${ARRAYPORT_OCTAVE_MAJOR} + 1")
  set(octave_relations "Breaks: octave (<< ${ARRAYPORT_OCTAVE_MAJOR}), octave (>= ${next_octave})\n")
  configure_file(packaging/octave/DESCRIPTION.in packinfo/DESCRIPTION @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/packinfo/DESCRIPTION" bindings/octave/COPYING
          DESTINATION "${binding}/packinfo" COMPONENT octave)

  # `pkg` finds it by this link when Octave has the same prefix.
  set(packages "${CMAKE_INSTALL_DATADIR}/octave/packages")
  file(RELATIVE_PATH packages_to_lib "${CMAKE_INSTALL_FULL_DATADIR}/octave/packages"
                                     "${CMAKE_INSTALL_FULL_LIBDIR}")
  set(link "${PROJECT_BINARY_DIR}/packinfo/arrayport-${PROJECT_VERSION}")
  file(CREATE_LINK "${packages_to_lib}/arrayport/octave" "${link}" SYMBOLIC)
  install(FILES "${link}" DESTINATION "${packages}" COMPONENT octave)
endif()

# packaging/debian/pack completes it.
configure_file(packaging/debian/control.in packinfo/control @ONLY)
