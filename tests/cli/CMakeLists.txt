find_package(box2d 2.4 REQUIRED)

add_executable(cli_tests
  bake_test.cpp
  bands_test.cpp
  bench_test.cpp
  clip_test.cpp
  command_fixture.cpp
  contour_test.cpp
  first_difference_test.cpp
  formats_test.cpp
  input_test.cpp
  intersect_test.cpp
  large_map_test.cpp
  mosaic_test.cpp
  output_test.cpp
  packed_index_test.cpp
  placement_test.cpp
  polygon_commands_test.cpp
  program_test.cpp
  queries_test.cpp
  read_back.cpp
  replacement_test.cpp
  sample_files.cpp
  tables_test.cpp
  trace_test.cpp
  whole_features_test.cpp)
target_link_libraries(cli_tests PRIVATE transect_commands box2d::box2d GTest::gtest_main)
# The work is done by the program, so optimising these would only cost compile time.
target_compile_options(cli_tests PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(cli_tests PRIVATE
  TRANSECT_PROGRAM="$<TARGET_FILE:transect_cli>" TRANSECT_DOCS="${PROJECT_SOURCE_DIR}/docs")
transect_compile_together(cli_tests 9)
add_dependencies(cli_tests transect_cli)
gtest_discover_tests(cli_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
