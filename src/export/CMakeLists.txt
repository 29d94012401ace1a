find_package(meshoptimizer REQUIRED GLOBAL)
find_package(TinyGLTF REQUIRED GLOBAL)

thalweg_room(export PUBLIC thalweg::pipeline thalweg::io thalweg::runtime)
target_link_libraries(thalweg_export PRIVATE meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF)

thalweg_embed(thalweg_export unity_files ${PROJECT_SOURCE_DIR}/integrations/unity Editor/ThalwegImporter.cs)
thalweg_embed(thalweg_export godot_files ${PROJECT_SOURCE_DIR}/integrations/godot
    scene/ground.gd scene/ground.gdshader scene/scatter.gd import/export_folder.gd import/sculpting.gd
    import/terrain3d.gd import/hterrain.gd)

# Unreal's plug-in shares its logic with the export, and travels in it.
target_link_libraries(thalweg_export PUBLIC thalweg_unreal_logic)
file(GLOB_RECURSE plugin CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/integrations/unreal/Source/*)
thalweg_embed(thalweg_export unreal_plugin_files ${PROJECT_SOURCE_DIR}/integrations/unreal Thalweg.uplugin ${plugin})
