# What `transect bench` and the benchmarks in bench/ have in common.
find_package(TBB REQUIRED)
add_library(transect_bench_core STATIC
  charts.cpp comparison.cpp copy_rows.cpp fractal.cpp query_works.cpp results.cpp summary.cpp
  survey.cpp works.cpp)
target_include_directories(transect_bench_core PUBLIC ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(transect_bench_core PUBLIC transect::transect PRIVATE TBB::tbb)
transect_compile_together(transect_bench_core 0)
