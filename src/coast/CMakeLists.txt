thalweg_room(coast PUBLIC thalweg::core PRIVATE thalweg::erosion)
