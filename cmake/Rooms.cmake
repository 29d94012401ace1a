# The rooms that go into libthalweg. The program and both libraries share their objects.
set(THALWEG_RUNTIME_ROOMS core erosion water detail chunk voxel sky scatter environment runtime)
# Those whose edges guide libFuzzer. Counting them in the rooms that only do arithmetic would lead nowhere.
set(THALWEG_FUZZED_ROOMS store voxel sky environment runtime io pipeline view studio)

# thalweg_room(NAME [PUBLIC libraries...] [PRIVATE libraries...])
#
# Makes the static library thalweg::NAME from the calling folder. Its include path shows this room
# alone, so a file can include only from the rooms that its own room links.
function(thalweg_room name)
    cmake_parse_arguments(ROOM "" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    if(THALWEG_RUNTIME_ONLY)
        list(FILTER sources EXCLUDE REGEX "/thread_pool\\.cpp$")
    endif()

    set(door ${PROJECT_BINARY_DIR}/rooms/${name})
    file(MAKE_DIRECTORY ${door})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${door}/${name} SYMBOLIC)

    add_library(thalweg_${name} STATIC ${sources})
    add_library(thalweg::${name} ALIAS thalweg_${name})
    target_include_directories(thalweg_${name} PUBLIC ${door})
    target_link_libraries(thalweg_${name} PUBLIC thalweg_options ${ROOM_PUBLIC} PRIVATE ${ROOM_PRIVATE})

    set(flavour "")
    if(THALWEG_FUZZ AND name IN_LIST THALWEG_FUZZED_ROOMS)
        target_compile_options(thalweg_${name} PRIVATE -fsanitize=fuzzer-no-link)
        set(flavour _fuzzed)
    endif()

    # Hidden symbols cannot be interposed, so position-independent code inlines and calls as any other does.
    # With a section for each function, the libraries leave out what only the generator uses.
    if(name IN_LIST THALWEG_RUNTIME_ROOMS)
        set_target_properties(thalweg_${name} PROPERTIES
            POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
        target_compile_options(thalweg_${name} PRIVATE
            $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition> -ffunction-sections -fdata-sections)
        thalweg_precompile(thalweg_${name} runtime${flavour})
    else()
        thalweg_precompile(thalweg_${name} program${flavour})
    endif()
endfunction()
