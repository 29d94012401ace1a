thalweg_room(paint PUBLIC thalweg::tectonics)
