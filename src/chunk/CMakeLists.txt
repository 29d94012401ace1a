thalweg_room(chunk PUBLIC thalweg::detail)
