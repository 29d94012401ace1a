# The program makes the worlds. A build of the runtime alone borrows it from the release build, or from the path.
if(TARGET thalweg)
    add_dependencies(library_tests thalweg)
    set(program $<TARGET_FILE:thalweg>)
else()
    find_program(THALWEG_PROGRAM thalweg HINTS ${PROJECT_SOURCE_DIR}/build/release)
    set(program ${THALWEG_PROGRAM})
endif()
target_compile_definitions(library_tests PRIVATE THALWEG_PROGRAM="${program}")
