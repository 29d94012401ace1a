thalweg_room(runtime PUBLIC thalweg::chunk PRIVATE deflate::deflate)
