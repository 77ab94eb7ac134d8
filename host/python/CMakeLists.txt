if(TRANSECT_PYTHON_ANY_VERSION)
  set(nanobind_mode BACKEND_MODULE nanobind_backend)
endif()
nanobind_add_module(transect_python NB_SUPPRESS_WARNINGS ${nanobind_mode}
  array.cpp
  bake.cpp
  booleans.cpp
  call.cpp
  chunks.cpp
  context.cpp
  contours.cpp
  device.cpp
  module.cpp
  polygons.cpp
  queries.cpp
  segments.cpp
  smoothing.cpp
  streaming.cpp
  trace.cpp)
if(TARGET nanobind-static)
  target_compile_options(nanobind-static PRIVATE -w)
endif()
target_include_directories(transect_python PRIVATE ${PROJECT_SOURCE_DIR}/host)
target_link_libraries(transect_python PRIVATE transect::transect Python::NumPy)
# Other modules bring CUDA runtimes of their own, and must not bind to this one.
target_link_options(transect_python PRIVATE LINKER:--exclude-libs,ALL)

# With this folder's parent on PYTHONPATH, the package runs from the build tree.
set(package ${PROJECT_BINARY_DIR}/python/transect)
set_target_properties(transect_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH $ORIGIN)
transect_compile_together(transect_python 0)
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS transect/*.py transect/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()

# A build for any Python has no interpreter that can load it here.
if(NOT TRANSECT_PYTHON_ANY_VERSION)
  add_custom_command(TARGET transect_python POST_BUILD VERBATIM COMMAND
    ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py $<TARGET_FILE:transect_python>)
endif()

# The wheel's part. It carries oneTBB, so that it runs where that is not installed.
install(TARGETS transect_python DESTINATION transect COMPONENT python EXCLUDE_FROM_ALL)
install(FILES $<TARGET_FILE:TBB::tbb> RENAME libtbb.so.12
        DESTINATION transect COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${package}/_core.pyi DESTINATION transect COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY licenses DESTINATION transect COMPONENT python EXCLUDE_FROM_ALL)
