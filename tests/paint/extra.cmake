# The classifier is tried on real JPEG files.
target_link_libraries(paint_tests PRIVATE thalweg::io JPEG::JPEG)
