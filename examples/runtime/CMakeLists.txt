# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_THALWEG_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(Walk LANGUAGES C)

find_package(thalweg 0.1 REQUIRED COMPONENTS static)

add_executable(walk walk.c)
target_link_libraries(walk PRIVATE thalweg::thalweg)

add_executable(walk_static walk.c)
target_link_libraries(walk_static PRIVATE thalweg::static)
