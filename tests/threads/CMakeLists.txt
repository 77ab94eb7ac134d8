add_executable(thread_tests threads_test.cpp)
target_link_libraries(thread_tests PRIVATE transect::transect GTest::gtest_main)
target_compile_options(thread_tests PRIVATE $<$<CONFIG:Release>:-O0>)
gtest_discover_tests(thread_tests DISCOVERY_MODE PRE_TEST)
