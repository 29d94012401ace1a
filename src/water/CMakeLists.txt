thalweg_room(water PUBLIC thalweg::erosion)
