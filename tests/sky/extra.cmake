# For the snow that lies.
target_link_libraries(sky_tests PRIVATE thalweg::environment)
