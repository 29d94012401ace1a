thalweg_room(studio PUBLIC thalweg::view PRIVATE nlohmann_json::nlohmann_json)
