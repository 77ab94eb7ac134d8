add_executable(transect_tests
  buffer_test.cpp
  chunks_test.cpp
  clip_test.cpp
  context_test.cpp
  identical_bytes_test.cpp
  interrupt_test.cpp
  isobands_test.cpp
  isolines_test.cpp
  matches_test.cpp
  pairs_test.cpp
  rays_test.cpp
  stack_test.cpp
  stream_test.cpp
  trace_test.cpp
  ../support/query_runner.cpp
  ../support/runner.cpp
  ../support/shapes.cpp)
if(TRANSECT_HAS_CUDA)
  target_sources(transect_tests PRIVATE trace_kernel_test.cu)
endif()
target_include_directories(transect_tests PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(transect_tests PRIVATE
  transect::transect transect_twin transect_oracle GTest::gtest_main)
# The test bodies gain nothing from more optimisation, which would double their compile time.
target_compile_options(transect_tests PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
gtest_discover_tests(transect_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
transect_compile_together(transect_tests 6)
