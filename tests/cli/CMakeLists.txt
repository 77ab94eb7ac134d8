add_executable(cli_tests
  bands_test.cpp
  clip_test.cpp
  command_fixture.cpp
  contour_test.cpp
  first_difference_test.cpp
  intersect_test.cpp
  large_map_test.cpp
  output_test.cpp
  polygon_commands_test.cpp
  program_test.cpp
  read_back.cpp
  trace_test.cpp)
target_link_libraries(cli_tests PRIVATE transect_commands GTest::gtest_main)
target_compile_definitions(cli_tests PRIVATE TRANSECT_PROGRAM="$<TARGET_FILE:transect_cli>")
add_dependencies(cli_tests transect_cli)
gtest_discover_tests(cli_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
