thalweg_room(surface PUBLIC thalweg::detail)
