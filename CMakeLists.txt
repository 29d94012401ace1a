cmake_minimum_required(VERSION 3.24)
project(Thalweg VERSION 0.1.0 LANGUAGES CXX)

option(THALWEG_TESTS "Build the tests and benchmarks" ON)
option(THALWEG_WERROR "Treat compiler warnings as errors" OFF)
set(THALWEG_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Embed.cmake)
include(cmake/Options.cmake)
include(cmake/Precompile.cmake)
include(cmake/Rooms.cmake)

# In order of dependence: see docs/architecture.md.
foreach(room core erosion climate tectonics paint globe atlas water coast detail surface stats chunk store runtime io render pipeline export cli)
    add_subdirectory(src/${room})
endforeach()
add_subdirectory(integrations)
include(cmake/Install.cmake)

if(THALWEG_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
