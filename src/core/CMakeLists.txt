find_package(fmt REQUIRED GLOBAL)
find_package(hwy REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)

thalweg_room(core PUBLIC fmt::fmt hwy::hwy PRIVATE TBB::tbb)
