find_package(CLI11 REQUIRED GLOBAL)

thalweg_room(cli PUBLIC thalweg::studio thalweg::trial PRIVATE CLI11::CLI11)
# Parsing arguments takes no time, and optimising CLI11 takes a great deal.
set_source_files_properties(arguments.cpp completion.cpp manual.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

add_executable(thalweg main.cpp)
target_link_libraries(thalweg PRIVATE thalweg::cli)
set_target_properties(thalweg PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
