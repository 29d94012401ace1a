thalweg_room(sky PUBLIC thalweg::chunk)
