thalweg_room(trial PUBLIC thalweg::export)
