# The steps of kernels/ that the CPU runs too, compiled as plain C++ over the executor here.
add_library(transect_cpu_steps OBJECT
  chains.cpp lattice.cpp polygons.cpp queries.cpp sampling.cpp sort.cpp
  ${transect_shared_steps})
set_source_files_properties(${transect_shared_steps} PROPERTIES LANGUAGE CXX)
set_target_properties(transect_cpu_steps PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(transect_cpu_steps PRIVATE
  . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/host ${PROJECT_SOURCE_DIR}/include)
target_compile_options(transect_cpu_steps PRIVATE
  $<TARGET_PROPERTY:transect,COMPILE_OPTIONS>)
target_link_libraries(transect_cpu_steps PRIVATE TBB::tbb)
transect_compile_together(transect_cpu_steps 7)
