find_package(fmt REQUIRED GLOBAL)
find_package(hwy REQUIRED GLOBAL)

thalweg_room(core PUBLIC fmt::fmt hwy::hwy)

if(NOT THALWEG_RUNTIME_ONLY)
    find_package(TBB REQUIRED GLOBAL)
    target_link_libraries(thalweg_core PRIVATE TBB::tbb)
endif()
