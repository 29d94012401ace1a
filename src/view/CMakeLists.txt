thalweg_room(view PUBLIC thalweg::export PRIVATE nlohmann_json::nlohmann_json)
