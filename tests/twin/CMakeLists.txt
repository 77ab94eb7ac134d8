# The sources in kernels/, compiled as plain C++ over the executor in this folder.
add_library(transect_twin STATIC card_memory.cpp runtime.cpp ${transect_kernel_sources})
set_source_files_properties(${transect_kernel_sources} PROPERTIES LANGUAGE CXX)
set_target_properties(transect_twin PROPERTIES POSITION_INDEPENDENT_CODE ${TRANSECT_PYTHON})
target_include_directories(transect_twin PRIVATE . ${PROJECT_SOURCE_DIR}
                                                 ${PROJECT_SOURCE_DIR}/host
                                                 ${PROJECT_SOURCE_DIR}/kernels/gpu
                                         INTERFACE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(transect_twin PUBLIC transect::transect PRIVATE TBB::tbb)
transect_compile_together(transect_twin 12)
