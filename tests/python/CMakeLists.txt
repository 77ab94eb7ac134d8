nanobind_add_module(transect_python_twin NB_SUPPRESS_WARNINGS twin_module.cpp)
target_link_libraries(transect_python_twin PRIVATE transect_twin)
set_target_properties(transect_python_twin PROPERTIES
  OUTPUT_NAME transect_twin
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python)

add_test(NAME Python COMMAND ${Python_EXECUTABLE} -m pytest -p no:cacheprovider
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# The longest test, so it starts first.
set_tests_properties(Python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python COST 100)
