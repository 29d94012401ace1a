thalweg_room(paint PUBLIC thalweg::climate thalweg::tectonics)
