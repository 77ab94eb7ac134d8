include(CMakeFindDependencyMacro)
find_dependency(TBB 2021)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/transect-targets.cmake)
