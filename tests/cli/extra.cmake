add_dependencies(cli_tests thalweg)
target_compile_definitions(cli_tests PRIVATE THALWEG_PROGRAM="$<TARGET_FILE:thalweg>"
    THALWEG_CMAKE="${CMAKE_COMMAND}")

find_package(PNG REQUIRED)
target_link_libraries(cli_tests PRIVATE GDAL::GDAL PNG::PNG)

# For `cmake --install`, and the example that is built against it.
add_dependencies(cli_tests thalweg_static thalweg_shared)
target_compile_definitions(cli_tests PRIVATE THALWEG_SANITIZE="${THALWEG_SANITIZE}")
