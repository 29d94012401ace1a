find_package(TIFF REQUIRED GLOBAL)

thalweg_room(store PUBLIC thalweg::surface
    PRIVATE TIFF::TIFF deflate::deflate nlohmann_json::nlohmann_json)
