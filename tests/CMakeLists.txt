find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# `library/` sees libthalweg as a game does: its headers and its archive, and no room.
add_library(thalweg_library INTERFACE)
add_library(thalweg::library ALIAS thalweg_library)
target_link_libraries(thalweg_library INTERFACE thalweg::static thalweg_options)

if(NOT THALWEG_RUNTIME_ONLY)
    add_subdirectory(fuzz)
endif()

# One test program a room, from the folder of the same name. `support/` holds what they share.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(room ${folders})
    file(GLOB sources CONFIGURE_DEPENDS ${room}/*_test.cpp)
    if(NOT sources OR NOT TARGET thalweg_${room})
        continue()
    endif()
    if(THALWEG_RUNTIME_ONLY AND NOT room STREQUAL "library")
        continue()
    endif()
    add_executable(${room}_tests ${sources})
    target_include_directories(${room}_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(${room}_tests PRIVATE THALWEG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_compile_options(${room}_tests PRIVATE $<$<CONFIG:Release>:-O1>)  # Halves the time to compile.
    target_link_libraries(${room}_tests PRIVATE thalweg::${room} GTest::gmock GTest::gtest_main rapidcheck)
    thalweg_precompile(${room}_tests tests)
    include(${CMAKE_CURRENT_SOURCE_DIR}/${room}/extra.cmake OPTIONAL)
    gtest_discover_tests(${room}_tests TEST_PREFIX ${room}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
        PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
