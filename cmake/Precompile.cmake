# Parsing the standard library takes GCC two fifths of a build, so it is done once for each set of flags.
# clang-tidy reads the sources without this, and so still finds an #include that is missing.
# GCC 12 may then warn falsely of a memcpy inside `"text" + std::string`: use fmt::format there.
set(THALWEG_STANDARD_HEADERS
    <algorithm> <array> <atomic> <bit> <charconv> <cmath> <cstdint> <cstring> <filesystem> <fstream> <functional>
    <limits> <map> <memory> <mutex> <numbers> <numeric> <optional> <set> <span> <sstream> <string> <string_view>
    <utility> <variant> <vector>)

# thalweg_precompile(TARGET SET)
#
# The first target that names a SET compiles the headers. Later ones, which must have the same flags, reuse them.
# The set `tests` has GoogleTest's too.
function(thalweg_precompile target set)
    if(NOT THALWEG_TESTS OR NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR THALWEG_FUZZ))
        return()
    endif()
    set(carrier thalweg_headers_${set})
    if(NOT TARGET ${carrier})
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
        add_library(${carrier} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
        target_link_libraries(${carrier} PRIVATE thalweg_options)
        foreach(property POSITION_INDEPENDENT_CODE CXX_VISIBILITY_PRESET VISIBILITY_INLINES_HIDDEN COMPILE_OPTIONS)
            get_property(value TARGET ${target} PROPERTY ${property})
            set_property(TARGET ${carrier} PROPERTY ${property} ${value})
        endforeach()
        target_precompile_headers(${carrier} PRIVATE ${THALWEG_STANDARD_HEADERS})
        if(set STREQUAL "tests")
            target_precompile_headers(${carrier} PRIVATE <gmock/gmock.h>)
            target_link_libraries(${carrier} PRIVATE GTest::gmock)
        endif()
    endif()
    target_precompile_headers(${target} REUSE_FROM ${carrier})
    # A library that adds a flag of its own only makes its users parse the headers.
    target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
endfunction()
