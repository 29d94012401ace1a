thalweg_room(io PUBLIC thalweg::store PRIVATE deflate::deflate)
