thalweg_room(runtime PUBLIC thalweg::voxel thalweg::environment PRIVATE deflate::deflate nlohmann_json::nlohmann_json)
