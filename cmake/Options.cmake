# Compiler settings that every target shares.
add_library(thalweg_options INTERFACE)

# The same bits everywhere: no contraction into FMA, no fast-math, no -march=native.
# The two -fno- flags change no result; they let loops with sqrt and comparisons vectorise.
target_compile_options(thalweg_options INTERFACE -ffp-contract=off -fno-math-errno -fno-trapping-math)

target_compile_options(thalweg_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wnon-virtual-dtor -Wno-missing-field-initializers
    $<$<BOOL:${THALWEG_WERROR}>:-Werror>)

if(THALWEG_SANITIZE)
    target_compile_options(thalweg_options INTERFACE
        -fsanitize=${THALWEG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(thalweg_options INTERFACE -fsanitize=${THALWEG_SANITIZE})
endif()

# Clang warns of each loop of `vector_for` that it leaves scalar.
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_options(thalweg_options INTERFACE -Wno-pass-failed)
endif()

# GCC cannot align the stack of 64-bit Windows for AVX, yet spills to it as if it had (GCC bug 54412).
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(thalweg_options INTERFACE -Wa,-muse-unaligned-vector-move)
endif()

if(EMSCRIPTEN)
    # Emscripten aborts at a throw unless it is told otherwise, and the C API catches them to return a status.
    if(NOT CMAKE_CXX_FLAGS MATCHES "-fwasm-exceptions")
        target_compile_options(thalweg_options INTERFACE -fexceptions)
        target_link_options(thalweg_options INTERFACE -fexceptions)
    endif()
    target_compile_options(thalweg_options INTERFACE "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/old_libcxx.hpp")
endif()
