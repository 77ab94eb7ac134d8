file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT manual_examples.cpp
  COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/examples.awk ${pages} > manual_examples.cpp
  DEPENDS examples.awk ${pages})
add_executable(manual_examples manual_examples.cpp)
target_link_libraries(manual_examples PRIVATE transect::transect)
# An example may leave a result unused, or declare its own context.
target_compile_options(manual_examples PRIVATE -w -O0)
add_test(NAME Manual.CppExamplesRun COMMAND manual_examples)
