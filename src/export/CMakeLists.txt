find_package(meshoptimizer REQUIRED GLOBAL)
find_package(TinyGLTF REQUIRED GLOBAL)

thalweg_room(export PUBLIC thalweg::pipeline thalweg::io)
target_link_libraries(thalweg_export PRIVATE meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF)

thalweg_embed(thalweg_export unity_files ${PROJECT_SOURCE_DIR}/integrations/unity Editor/ThalwegImporter.cs)
thalweg_embed(thalweg_export godot_files ${PROJECT_SOURCE_DIR}/integrations/godot
    scene/ground.gd scene/ground.gdshader import/export_folder.gd import/terrain3d.gd import/hterrain.gd)
