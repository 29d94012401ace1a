# thalweg_embed_pages(TARGET)
#
# Bundles web/ and builds it into TARGET as `web_files()`, defining THALWEG_HAS_PAGES. Without Node, or without
# the packages, it only warns. They are fetched into the build folder, and again when the lock file changes.
option(THALWEG_STUDIO "Build the studio's pages, which needs Node" ON)

function(thalweg_embed_pages target)
    if(NOT THALWEG_STUDIO)
        return()
    endif()
    find_program(THALWEG_NODE NAMES node nodejs)
    find_program(THALWEG_NPM npm)
    if(NOT THALWEG_NODE OR NOT THALWEG_NPM)
        message(WARNING "Node or npm is missing, so this build has no studio.")
        return()
    endif()

    set(web ${PROJECT_SOURCE_DIR}/web)
    set(packages ${PROJECT_BINARY_DIR}/web)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web}/package-lock.json)
    file(SHA256 ${web}/package-lock.json lock)
    if(NOT EXISTS ${packages}/node_modules/.${lock})
        file(COPY ${web}/package.json ${web}/package-lock.json DESTINATION ${packages})
        execute_process(COMMAND ${THALWEG_NPM} ci --omit=dev --ignore-scripts --no-audit --no-fund
            WORKING_DIRECTORY ${packages} RESULT_VARIABLE failure OUTPUT_VARIABLE said ERROR_VARIABLE said)
        if(failure)
            message(WARNING "npm could not fetch esbuild and three.js, so this build has no studio.\n${said}")
            return()
        endif()
        file(TOUCH ${packages}/node_modules/.${lock})
    endif()

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${web}/src/*)
    set(pages studio.html studio.js studio.css view.html view.js view.css)
    list(TRANSFORM pages PREPEND ${packages}/pages/)
    add_custom_command(OUTPUT ${pages}
        COMMAND ${THALWEG_NODE} ${web}/build.js ${packages}/pages ${packages}
        DEPENDS ${sources} ${web}/build.js ${web}/tsconfig.json ${web}/package-lock.json
        COMMENT "Bundling the studio's pages"
        VERBATIM)
    thalweg_embed(${target} web_files ${packages}/pages ${pages})
    set_source_files_properties(server.cpp PROPERTIES COMPILE_DEFINITIONS THALWEG_HAS_PAGES)
endfunction()
