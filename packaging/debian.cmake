# CPack reads this before each package. It adds what only the .deb needs.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()

# GDAL is loaded at run time, so dpkg-shlibdeps cannot see it.
file(REAL_PATH "${CPACK_THALWEG_GDAL}" gdal)
execute_process(COMMAND dpkg-query --search "${gdal}" OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[^:]+" CPACK_DEBIAN_PACKAGE_DEPENDS "${owner}")

set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Thalweg authors <thalweg@example.org>")
if(DEFINED ENV{DEBFULLNAME} AND DEFINED ENV{DEBEMAIL})
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>")
endif()

# Debian's policy asks for a changelog. The date follows SOURCE_DATE_EPOCH.
set(extra "${CPACK_PACKAGE_DIRECTORY}/_CPack_Packages/changelog")
string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE "${extra}/changelog" "thalweg (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
    "  * Built from Thalweg ${CPACK_PACKAGE_VERSION}, whose commits are its history.\n\n"
    " -- ${CPACK_DEBIAN_PACKAGE_MAINTAINER}  ${date}\n")
execute_process(COMMAND gzip -9nf "${extra}/changelog" COMMAND_ERROR_IS_FATAL ANY)
set(CPACK_INSTALLED_DIRECTORIES "${extra}" usr/share/doc/thalweg)
