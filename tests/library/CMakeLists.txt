add_executable(transect_tests
  clip_test.cpp
  context_test.cpp
  identical_bytes_test.cpp
  isobands_test.cpp
  isolines_test.cpp
  pairs_test.cpp
  stack_test.cpp
  stream_test.cpp
  trace_test.cpp
  ../support/runner.cpp
  ../support/shapes.cpp)
target_link_libraries(transect_tests PRIVATE
  transect::transect transect_twin transect_oracle GTest::gtest_main)
# The generators' arithmetic goes into a stored hash. The test bodies gain nothing from more
# optimisation, which would double their compile time.
target_compile_options(transect_tests PRIVATE -ffp-contract=off $<$<CONFIG:Release>:-O1>)
gtest_discover_tests(transect_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
