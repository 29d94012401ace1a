target_link_libraries(stats_tests PRIVATE thalweg::io)  # To read real ground.
