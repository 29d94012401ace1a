# The programs whose output scripts/prove-portable compares. They need no test library.
add_executable(solver_probe solver_probe.cpp)
target_include_directories(solver_probe PRIVATE ..)
target_link_libraries(solver_probe PRIVATE thalweg::erosion)

add_executable(chunk_probe chunk_probe.cpp)
target_link_libraries(chunk_probe PRIVATE thalweg::static thalweg_options)

add_executable(environment_probe environment_probe.cpp)
target_include_directories(environment_probe PRIVATE ..)
target_link_libraries(environment_probe PRIVATE thalweg::static thalweg_options)

if(EMSCRIPTEN)
    # Node's own files; no fetch(), which Emscripten 3.1.6 would use on a path; and no second optimiser, which is slow.
    foreach(probe solver_probe chunk_probe environment_probe)
        target_link_options(${probe} PRIVATE
            -sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME -sWASM_ASYNC_COMPILATION=0 -O1)
    endforeach()
endif()

if(NOT THALWEG_PROBES_ONLY)
    return()
endif()

# The rooms of the runtime hold the generator's half of their work too. No probe calls it, so it is
# not compiled. Were a file here needed, the probes would fail to link.
foreach(pattern
        erosion/breach_pits erosion/drainage erosion/existing_ground erosion/fluvial_params erosion/glaciers
        water/alluvium water/channels water/closed_lake water/hollows water/lake* water/meanders water/near_waters
        water/network water/profile water/seam water/streams water/valley_floors water/water_params chunk/survey*)
    cmake_path(GET pattern PARENT_PATH room)
    file(GLOB unused ${PROJECT_SOURCE_DIR}/src/${pattern}.cpp)
    set_property(SOURCE ${unused} TARGET_DIRECTORY thalweg_${room} PROPERTY HEADER_FILE_ONLY ON)
endforeach()

# Much of the compiler's time goes on reading the standard library.
target_precompile_headers(thalweg_core PRIVATE <algorithm> <array> <cmath> <functional> <limits> <memory> <numbers>
    <numeric> <optional> <span> <stdexcept> <string> <variant> <vector> <fmt/core.h>)
foreach(room IN LISTS THALWEG_RUNTIME_ROOMS)
    if(NOT room STREQUAL "core")
        target_precompile_headers(thalweg_${room} REUSE_FROM thalweg_core)
    endif()
endforeach()

# After a precompiled header, GCC at -O0 fails on the AVX-512 intrinsics of Highway's kernels.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_FLAGS_RELEASE STREQUAL "-O0")
    foreach(room IN LISTS THALWEG_RUNTIME_ROOMS)
        get_target_property(sources thalweg_${room} SOURCES)
        foreach(source IN LISTS sources)
            file(STRINGS ${source} kernels REGEX "hwy/foreach_target")
            if(kernels)
                set_property(SOURCE ${source} TARGET_DIRECTORY thalweg_${room} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
            endif()
        endforeach()
    endforeach()
endif()
