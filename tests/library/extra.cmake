# The program makes the worlds. A build of the runtime alone borrows it from the release build, or from the path.
if(TARGET thalweg)
    add_dependencies(library_tests thalweg)
    set(program $<TARGET_FILE:thalweg>)
else()
    find_program(THALWEG_PROGRAM thalweg HINTS ${PROJECT_SOURCE_DIR}/build/release)
    set(program ${THALWEG_PROGRAM})
endif()
target_compile_definitions(library_tests PRIVATE THALWEG_PROGRAM="${program}")

# For scripts/prove-saved-files.
add_executable(host_in_locale EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/host_in_locale.cpp)
target_link_libraries(host_in_locale PRIVATE thalweg::library)
