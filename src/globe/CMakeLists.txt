thalweg_room(globe PUBLIC thalweg::core PRIVATE thalweg::erosion)
