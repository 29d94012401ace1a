find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

thalweg_room(studio PUBLIC thalweg::view PRIVATE thalweg::io PkgConfig::httplib)
thalweg_embed_pages(thalweg_studio)
# It only hands requests on, and optimising <regex> takes a great deal.
set_source_files_properties(server.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
