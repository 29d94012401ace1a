thalweg_room(runtime PUBLIC thalweg::chunk PRIVATE deflate::deflate nlohmann_json::nlohmann_json)
