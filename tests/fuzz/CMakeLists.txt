# Built only on request, by clang, with TRANSECT_SANITIZE=fuzzer-no-link,address,undefined.
add_custom_target(fuzzers)
foreach(subject contour expression polygon)
  add_executable(${subject}_fuzzer EXCLUDE_FROM_ALL ${subject}_fuzzer.cpp)
  target_link_libraries(${subject}_fuzzer PRIVATE transect::transect transect_oracle)
  target_link_options(${subject}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${subject}_fuzzer)
endforeach()

add_library(fuzzed_polygon_checks OBJECT EXCLUDE_FROM_ALL
  ../polygon/boolean_checks.cpp ../polygon/piece_checks.cpp ../polygon/simplify_checks.cpp)
target_link_libraries(fuzzed_polygon_checks PUBLIC transect::transect GTest::gtest)
target_link_libraries(polygon_fuzzer PRIVATE fuzzed_polygon_checks)
