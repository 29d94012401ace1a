find_package(meshoptimizer REQUIRED GLOBAL)
find_package(TinyGLTF REQUIRED GLOBAL)

thalweg_room(export PUBLIC thalweg::pipeline thalweg::io)
target_link_libraries(thalweg_export PRIVATE meshoptimizer::meshoptimizer TinyGLTF::TinyGLTF)
