add_dependencies(cli_tests thalweg)
target_compile_definitions(cli_tests PRIVATE THALWEG_PROGRAM="$<TARGET_FILE:thalweg>"
    THALWEG_CMAKE="${CMAKE_COMMAND}")

find_package(PNG REQUIRED)
target_link_libraries(cli_tests PRIVATE GDAL::GDAL PNG::PNG)

# A sanitizer reserves far more address space than the cap allows.
if(NOT THALWEG_SANITIZE)
    add_test(NAME cli.Limits COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/proofs/limits.py $<TARGET_FILE:thalweg> --quick)
endif()

# For `cmake --install`, and the example that is built against it.
add_dependencies(cli_tests thalweg_static thalweg_shared)
target_compile_definitions(cli_tests PRIVATE THALWEG_SANITIZE="${THALWEG_SANITIZE}")
