target_link_libraries(studio_tests PRIVATE thalweg::io)
