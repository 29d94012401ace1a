# For `store` and `runtime`.
find_package(nlohmann_json REQUIRED GLOBAL)

# Debian's libdeflate ships no CMake package.
find_path(DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
add_library(deflate::deflate UNKNOWN IMPORTED GLOBAL)
set_target_properties(deflate::deflate PROPERTIES
    IMPORTED_LOCATION ${DEFLATE_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${DEFLATE_INCLUDE_DIR})
