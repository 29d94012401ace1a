# `cmake --install`, and the packages that CPack makes of it. See docs/install.md.
include(GNUInstallDirs)
set(share ${CMAKE_INSTALL_DATADIR})
set(doc ${CMAKE_INSTALL_DATAROOTDIR}/doc/thalweg)

install(TARGETS thalweg)
install(DIRECTORY examples DESTINATION ${share}/thalweg)
install(DIRECTORY integrations DESTINATION ${share}/thalweg PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY docs DESTINATION ${doc})
install(FILES README.md DESTINATION ${doc} OPTIONAL)
install(FILES packaging/copyright DESTINATION ${doc})

# The program writes these itself, as it is installed, so they cannot disagree with it.
configure_file(packaging/install-generated.cmake.in packaging/install-generated.cmake @ONLY)
install(CODE "set(program \"$<TARGET_FILE:thalweg>\")")
install(SCRIPT ${PROJECT_BINARY_DIR}/packaging/install-generated.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME thalweg)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "generator of eroded terrain for games and maps")
set(CPACK_PACKAGE_DESCRIPTION [[
Thalweg turns a seed, a painted map or an elevation file into land shaped by
uplift, rivers and surf. It writes heightmaps, surface layers, rivers and
lakes, and exports them for Unreal, Unity, Godot, glTF and GIS. Its C
library, libthalweg, streams a world to a game as chunks of 1 m.]])
string(TOLOWER thalweg-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/triggers)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libdeflate-dev, libfmt-dev, libhwy-dev")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/packaging/debian.cmake)
get_target_property(CPACK_THALWEG_GDAL GDAL::GDAL LOCATION)
include(CPack)
