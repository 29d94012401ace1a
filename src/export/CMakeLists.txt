thalweg_room(export PUBLIC thalweg::pipeline thalweg::io)
