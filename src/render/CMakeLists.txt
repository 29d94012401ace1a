thalweg_room(render PUBLIC thalweg::stats)
