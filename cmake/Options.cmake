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
