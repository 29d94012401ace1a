find_package(benchmark REQUIRED)

add_library(thalweg_bench_limits STATIC limits.cpp)
target_include_directories(thalweg_bench_limits PUBLIC .)
target_link_libraries(thalweg_bench_limits PUBLIC thalweg::core)

add_executable(thalweg_bench kernels.cpp)
target_link_libraries(thalweg_bench PRIVATE thalweg::climate thalweg::globe thalweg::tectonics thalweg::water benchmark::benchmark_main)
set_target_properties(thalweg_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(thalweg_bench_solver solver_loops.cpp)
target_link_libraries(thalweg_bench_solver PRIVATE thalweg::tectonics thalweg::water thalweg_bench_limits)
set_target_properties(thalweg_bench_solver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(thalweg_bench_chunks chunks.cpp)
target_link_libraries(thalweg_bench_chunks PRIVATE thalweg::static thalweg_options)
set_target_properties(thalweg_bench_chunks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(thalweg_bench_chunk_loops chunk_loops.cpp)
target_link_libraries(thalweg_bench_chunk_loops PRIVATE thalweg::runtime thalweg_bench_limits)
set_target_properties(thalweg_bench_chunk_loops PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(thalweg_bench_marks marks.cpp)
target_link_libraries(thalweg_bench_marks PRIVATE thalweg::environment benchmark::benchmark_main)
set_target_properties(thalweg_bench_marks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(thalweg_bench_environment environment.cpp)
target_include_directories(thalweg_bench_environment PRIVATE ../tests)
target_link_libraries(thalweg_bench_environment PRIVATE thalweg::static thalweg_options)
set_target_properties(thalweg_bench_environment PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(thalweg_bench_detail detail.cpp)
target_link_libraries(thalweg_bench_detail PRIVATE thalweg_bench_limits thalweg::io thalweg::tectonics)
set_target_properties(thalweg_bench_detail PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
