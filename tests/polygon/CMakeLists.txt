add_executable(polygon_tests
  bake_test.cpp
  boolean_checks.cpp
  booleans_test.cpp
  decompose_test.cpp
  finish_test.cpp
  measure_test.cpp
  offsets_test.cpp
  piece_checks.cpp
  reshape_test.cpp
  rounding_test.cpp
  simplify_checks.cpp
  simplify_test.cpp
  smooth_test.cpp
  visible_regions_test.cpp)
# Some tests reach the fallbacks directly, since little input does.
target_link_libraries(polygon_tests PRIVATE
  transect::transect transect_twin transect_oracle GTest::gtest_main)
target_compile_options(polygon_tests PRIVATE $<$<CONFIG:Release>:-O1>)

# The maps are read through GDAL, which only the command line brings.
if(TRANSECT_CLI)
  find_package(GDAL REQUIRED)
  target_sources(polygon_tests PRIVATE real_data_test.cpp real_index_test.cpp)
  target_link_libraries(polygon_tests PRIVATE GDAL::GDAL)
endif()
gtest_discover_tests(polygon_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
transect_compile_together(polygon_tests 6)
