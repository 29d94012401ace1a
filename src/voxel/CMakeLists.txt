thalweg_room(voxel PUBLIC thalweg::chunk)
