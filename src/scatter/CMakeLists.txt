thalweg_room(scatter PUBLIC thalweg::sky)
