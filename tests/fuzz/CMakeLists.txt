# The targets serve two programs: fuzz_tests in every build, and libFuzzer's in the `fuzz` preset.
file(GLOB sources CONFIGURE_DEPENDS *_target.cpp)
add_library(thalweg_fuzz STATIC ${sources} mutate.cpp targets.cpp)
add_library(thalweg::fuzz ALIAS thalweg_fuzz)
target_include_directories(thalweg_fuzz PUBLIC ..)
target_compile_definitions(thalweg_fuzz PRIVATE THALWEG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(thalweg_fuzz PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(thalweg_fuzz PUBLIC thalweg::studio thalweg::io)
thalweg_precompile(thalweg_fuzz fuzz)

if(THALWEG_FUZZ)
    add_executable(fuzzer fuzzer.cpp)
    target_link_libraries(fuzzer PRIVATE thalweg::fuzz -fsanitize=fuzzer)
endif()
