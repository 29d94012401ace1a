thalweg_room(climate PUBLIC thalweg::core)
