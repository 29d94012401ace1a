# Debian's utf8proc ships no CMake package.
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
add_library(utf8proc::utf8proc UNKNOWN IMPORTED GLOBAL)
set_target_properties(utf8proc::utf8proc PROPERTIES
    IMPORTED_LOCATION ${UTF8PROC_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${UTF8PROC_INCLUDE_DIR})

thalweg_room(pipeline
    PUBLIC thalweg::paint thalweg::coast thalweg::surface thalweg::stats thalweg::store thalweg::render thalweg::runtime
    PRIVATE thalweg::io nlohmann_json::nlohmann_json utf8proc::utf8proc)

set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS THALWEG_VERSION="${PROJECT_VERSION}")
