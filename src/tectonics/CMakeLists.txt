thalweg_room(tectonics PUBLIC thalweg::erosion)
