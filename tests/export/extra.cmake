target_link_libraries(export_tests PRIVATE PNG::PNG OpenEXR::OpenEXR nlohmann_json::nlohmann_json)

# For scripts/prove-engines.
add_executable(engine_fixtures EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/engines/write_fixtures.cpp)
target_include_directories(engine_fixtures PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(engine_fixtures PRIVATE thalweg::export)
