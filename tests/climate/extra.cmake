target_link_libraries(climate_tests PRIVATE thalweg::io)  # To read the Earth.
