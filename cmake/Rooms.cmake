# thalweg_room(NAME [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the static library thalweg::NAME from the calling folder. Its include path shows this room
# alone, so a file can include only from the rooms that its own room links.
function(thalweg_room name)
    cmake_parse_arguments(ROOM "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")

    set(door ${PROJECT_BINARY_DIR}/rooms/${name})
    file(MAKE_DIRECTORY ${door})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${door}/${name} SYMBOLIC)

    add_library(thalweg_${name} STATIC ${sources})
    add_library(thalweg::${name} ALIAS thalweg_${name})
    target_include_directories(thalweg_${name} PUBLIC ${door})
    target_link_libraries(thalweg_${name} PUBLIC thalweg_options ${ROOM_PUBLIC} PRIVATE ${ROOM_PRIVATE})
endfunction()
