target_link_libraries(chunk_tests PRIVATE thalweg::pipeline)  # To generate real worlds.
