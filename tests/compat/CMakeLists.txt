# Each release has a folder of samples and facts. Debian's Pillow is for its own interpreter.
find_program(THALWEG_PYTHON python3 HINTS /usr/bin REQUIRED)
set(link "'$<TARGET_FILE:thalweg_shared>' '-Wl,-rpath,$<TARGET_FILE_DIR:thalweg_shared>'")
if(THALWEG_SANITIZE)
    string(APPEND link " -fsanitize=${THALWEG_SANITIZE}")
endif()

file(GLOB facts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */facts/*.txt)
foreach(file ${facts})
    string(REGEX REPLACE "/.*" "" release ${file})
    cmake_path(GET file STEM part)
    add_test(NAME compat.${release}.${part} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND ${THALWEG_PYTHON} check.py ${release} ${part} --program $<TARGET_FILE:thalweg> --link=${link})
endforeach()
