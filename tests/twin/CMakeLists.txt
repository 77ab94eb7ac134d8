# The sources in kernels/, compiled as plain C++ over the launch layer in this folder.
find_path(TRANSECT_THRUST_DIR thrust/scan.h REQUIRED
          HINTS ${CUDAToolkit_INCLUDE_DIRS} /usr/local/cuda/include PATH_SUFFIXES cccl)

add_library(transect_twin STATIC runtime.cpp ${transect_kernel_sources})
set_source_files_properties(${transect_kernel_sources} PROPERTIES LANGUAGE CXX)
# Thrust's host sort binds a reference to a null tag, which it never reads.
set_source_files_properties(${PROJECT_SOURCE_DIR}/kernels/primitives.cu PROPERTIES
                            COMPILE_OPTIONS -fno-sanitize=null)
set_target_properties(transect_twin PROPERTIES POSITION_INDEPENDENT_CODE ${TRANSECT_PYTHON})
target_compile_definitions(transect_twin PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
target_include_directories(transect_twin PRIVATE . ${PROJECT_SOURCE_DIR}/kernels
                                                 ${PROJECT_SOURCE_DIR}/host
                                         INTERFACE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(transect_twin SYSTEM PRIVATE ${TRANSECT_THRUST_DIR})
target_link_libraries(transect_twin PUBLIC transect::transect PRIVATE TBB::tbb)
transect_compile_together(transect_twin 12)
