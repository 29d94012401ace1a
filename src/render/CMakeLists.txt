find_package(JPEG REQUIRED)
find_path(THALWEG_STB_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
find_file(THALWEG_FONT Lato-Regular.ttf REQUIRED
    DOC "The typeface that is built into the program (Debian: fonts-lato)"
    PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{HOME}/Library/Fonts
    PATH_SUFFIXES truetype/lato lato lato-fonts TTF)

# The typeface goes into the program, so that pictures do not depend on the fonts of the machine that runs it.
file(SHA1 ${THALWEG_FONT} font_hash)
set(font_source ${CMAKE_CURRENT_BINARY_DIR}/font_${font_hash}.cpp)
if(NOT EXISTS ${font_source})
    file(READ ${THALWEG_FONT} font_hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" font_escaped ${font_hex})
    file(WRITE ${font_source} "#include \"render/font.hpp\"\n"
        "const unsigned char thalweg::kFontFile[] = \"${font_escaped}\";\n")
endif()
set_source_files_properties(${font_source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

thalweg_room(render PUBLIC thalweg::paint thalweg::stats thalweg::water PRIVATE thalweg::io JPEG::JPEG)
target_sources(thalweg_render PRIVATE ${font_source})
target_include_directories(thalweg_render SYSTEM PRIVATE ${THALWEG_STB_DIR})
