# thalweg_embed(TARGET FUNCTION BASE FILES...)
#
# Builds files into TARGET, which can then declare and call
#     std::span<const thalweg::EmbeddedFile> thalweg::FUNCTION();    // core/embedded.hpp
# They keep the order given, and are named by their paths relative to the folder BASE. An edited file is
# embedded again at the next build.
function(thalweg_embed target function base)
    set(files)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${base})
        list(APPEND files ${file})
    endforeach()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp)
    add_custom_command(OUTPUT ${source}
        COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE=${base} "-DFILES=${files}" -DOUTPUT=${source}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Embedding ${function}"
        VERBATIM)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
    target_sources(${target} PRIVATE ${source})
endfunction()

# The build runs this same file as a script, to write the source.
if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
    set(rows "")
    foreach(file IN LISTS FILES)
        file(RELATIVE_PATH name ${BASE} ${file})
        file(SIZE ${file} size)
        file(READ ${file} hex HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
        string(APPEND rows "        {\"${name}\", {\"${escaped}\", ${size}}},\n")
    endforeach()
    file(WRITE ${OUTPUT} "#include \"core/embedded.hpp\"\n"
        "namespace thalweg {\n"
        "std::span<const EmbeddedFile> ${FUNCTION}() {\n"
        "    static constexpr EmbeddedFile kFiles[] = {\n${rows}    };\n"
        "    return kFiles;\n"
        "}\n"
        "}\n")
endif()
