thalweg_room(detail PUBLIC thalweg::water)
