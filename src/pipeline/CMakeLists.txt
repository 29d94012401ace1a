thalweg_room(pipeline
    PUBLIC thalweg::paint thalweg::coast thalweg::surface thalweg::stats thalweg::store thalweg::render thalweg::runtime
    PRIVATE thalweg::io nlohmann_json::nlohmann_json)

set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS THALWEG_VERSION="${PROJECT_VERSION}")
