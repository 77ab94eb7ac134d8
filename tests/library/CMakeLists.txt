file(GLOB library_tests CONFIGURE_DEPENDS *_test.cpp ../support/*.cpp)
add_executable(transect_tests ${library_tests})
if(TRANSECT_HAS_CUDA)
  target_sources(transect_tests PRIVATE cuda_stream_test.cu trace_kernel_test.cu)
  add_test(NAME TraceKernel.FunctorForTheDeviceAloneDoesNotCompile
           COMMAND ${CMAKE_CUDA_COMPILER} -std=c++20 -I ${PROJECT_SOURCE_DIR}/include -c -o /dev/null
                   ${CMAKE_CURRENT_SOURCE_DIR}/device_only_functor.cu)
  set_tests_properties(TraceKernel.FunctorForTheDeviceAloneDoesNotCompile PROPERTIES
                       PASS_REGULAR_EXPRESSION "error[^\n]*functor_must_also_run_on_the_host")
endif()
target_link_libraries(transect_tests PRIVATE
  transect_bench_core transect_twin transect_oracle GTest::gtest_main)
# The test bodies gain nothing from more optimisation, which would double their compile time.
target_compile_options(transect_tests PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
gtest_discover_tests(transect_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
transect_compile_together(transect_tests 6)
