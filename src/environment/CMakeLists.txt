thalweg_room(environment PUBLIC thalweg::scatter)
