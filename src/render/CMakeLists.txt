find_package(JPEG REQUIRED)
find_path(THALWEG_STB_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
find_file(THALWEG_FONT Lato-Regular.ttf REQUIRED
    DOC "The typeface that is built into the program (Debian: fonts-lato)"
    PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{HOME}/Library/Fonts
    PATH_SUFFIXES truetype/lato lato lato-fonts TTF)

thalweg_room(render PUBLIC thalweg::atlas thalweg::paint thalweg::stats thalweg::water PRIVATE thalweg::io JPEG::JPEG)
target_include_directories(thalweg_render SYSTEM PRIVATE ${THALWEG_STB_DIR})

# The typeface goes into the program, so that pictures do not depend on the fonts of the machine that runs it.
cmake_path(GET THALWEG_FONT PARENT_PATH font_folder)
thalweg_embed(thalweg_render font_files ${font_folder} ${THALWEG_FONT})
