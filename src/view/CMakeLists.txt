thalweg_room(view PUBLIC thalweg::export PRIVATE OpenEXR::OpenEXR)
