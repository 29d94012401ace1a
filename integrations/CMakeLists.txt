# The part of Unreal's plug-in that needs no engine. It must build there without exceptions.
set(private ${CMAKE_CURRENT_SOURCE_DIR}/unreal/Source/ThalwegEditor/Private)
file(GLOB sources CONFIGURE_DEPENDS ${private}/Logic/*.cpp)
add_library(thalweg_unreal_logic STATIC ${sources})
target_include_directories(thalweg_unreal_logic PUBLIC ${private})
target_link_libraries(thalweg_unreal_logic PRIVATE thalweg_options)
target_compile_options(thalweg_unreal_logic PRIVATE -fno-exceptions)
