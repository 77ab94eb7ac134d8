find_package(box2d 2.4 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cli_tests ${sources})
target_link_libraries(cli_tests PRIVATE transect_commands box2d::box2d GTest::gtest_main)
# The work is done by the program, so optimising these would only cost compile time.
target_compile_options(cli_tests PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(cli_tests PRIVATE
  TRANSECT_PROGRAM="$<TARGET_FILE:transect_cli>" TRANSECT_DOCS="${PROJECT_SOURCE_DIR}/docs")
transect_compile_together(cli_tests 9)
add_dependencies(cli_tests transect_cli)
gtest_discover_tests(cli_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
