thalweg_room(stats PUBLIC thalweg::erosion thalweg::paint)
