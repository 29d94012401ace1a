add_dependencies(cli_tests thalweg)
target_compile_definitions(cli_tests PRIVATE THALWEG_PROGRAM="$<TARGET_FILE:thalweg>")
