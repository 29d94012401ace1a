thalweg_room(erosion PUBLIC thalweg::core)
