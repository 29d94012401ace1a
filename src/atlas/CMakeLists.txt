thalweg_room(atlas PUBLIC thalweg::globe thalweg::climate thalweg::tectonics)
