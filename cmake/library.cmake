find_package(TBB 2021 REQUIRED)
find_package(Threads REQUIRED)

add_library(transect STATIC
  host/api/automatic_choice.cpp
  host/api/buffer.cpp
  host/api/bus.cpp
  host/api/clip.cpp
  host/api/context.cpp
  host/api/context_state.cpp
  host/api/contour_plan.cpp
  host/api/contours.cpp
  host/api/convex_polygons.cpp
  host/api/decimal_steps.cpp
  host/api/device_memory.cpp
  host/api/index_state.cpp
  host/api/levels.cpp
  host/api/pairs.cpp
  host/api/polygon_index.cpp
  host/api/raster.cpp
  host/api/raster_input.cpp
  host/api/search.cpp
  host/api/shape_kinds.cpp
  host/api/stream.cpp
  host/api/trace.cpp
  host/api/trace_grid.cpp
  host/api/walls.cpp
  host/backend/gpu.cpp
  host/cpu/clip.cpp
  host/cpu/contours.cpp
  host/cpu/crossing_graph.cpp
  host/cpu/interrupt.cpp
  host/cpu/pairs.cpp
  host/cpu/raster.cpp
  host/cpu/row_scans.cpp
  host/cpu/spill.cpp
  host/cpu/stitcher.cpp
  host/cpu/strip_tracer.cpp
  host/cpu/workers.cpp
  host/stream/chunks.cpp
  host/stream/contouring.cpp
  host/stream/line_joiner.cpp
  host/stream/open_ends.cpp
  host/stream/open_lines.cpp
  host/stream/outline_store.cpp
  host/stream/patch.cpp
  host/stream/patch_bands.cpp
  host/stream/patch_joining.cpp
  host/stream/row_blocks.cpp
  host/stream/windows.cpp)
add_library(transect::transect ALIAS transect)
target_compile_features(transect PUBLIC cxx_std_20)
target_include_directories(transect PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                    PRIVATE host)
target_link_libraries(transect PRIVATE TBB::tbb Threads::Threads)
set_source_files_properties(host/api/context.cpp PROPERTIES
                            COMPILE_DEFINITIONS TRANSECT_VERSION="${PROJECT_VERSION}")
if(TRANSECT_SANITIZE MATCHES address)
  target_compile_definitions(transect PRIVATE TRANSECT_SANITIZE_ADDRESS)
endif()
set_target_properties(transect PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Identical bytes need every rounding to be the one that is written, in users' code too.
target_compile_options(transect PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--fmad=false;-Xcompiler=-ffp-contract=off>")
# These change no value. They let the compiler compute both arms of a selection, and so vectorise.
target_compile_options(transect PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-trapping-math,-fno-math-errno>")
target_compile_options(transect PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=vect-epilogues-nomask=0;-fno-semantic-interposition>"
  # GCC would otherwise turn the rules' selections into branches before its vectoriser sees them.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-thread-jumps;-fno-tree-pre;-fno-tree-sink>")

# The host twin compiles all of kernels/ a second time, and the CPU path the steps that it shares.
set(transect_shared_steps
  bands.cu bit_grid.cu holes.cu iso_follow.cu iso_segments.cu lines.cu matches.cu query_steps.cu
  rings.cu segments.cu trace.cu tree.cu tree_order.cu tree_plan.cu twins.cu)
set(transect_kernel_sources ${transect_shared_steps}
  batch.cu chains.cu extremes.cu iso_function.cu raster.cu raster_cells.cu walks.cu)
list(TRANSFORM transect_shared_steps PREPEND ${PROJECT_SOURCE_DIR}/kernels/)
list(TRANSFORM transect_kernel_sources PREPEND ${PROJECT_SOURCE_DIR}/kernels/)
add_subdirectory(host/cpu/steps)
target_sources(transect PRIVATE $<TARGET_OBJECTS:transect_cpu_steps>)

if(TRANSECT_HAS_CUDA)
  # Before 3.31, CMake does not join CUDA files by itself.
  list(LENGTH transect_kernel_sources kernel_count)
  math(EXPR last_kernel "${kernel_count} - 1")
  foreach(first RANGE 0 ${last_kernel} 8)
    list(SUBLIST transect_kernel_sources ${first} 8 unit_sources)
    list(TRANSFORM unit_sources REPLACE ".+" "#include \"\\0\"\n")
    string(JOIN "" unit_text ${unit_sources})
    set(unit ${PROJECT_BINARY_DIR}/kernels_${first}.cu)
    file(CONFIGURE OUTPUT ${unit} CONTENT "${unit_text}")
    set_source_files_properties(${unit} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(transect PRIVATE ${unit})
  endforeach()
  set(cuda_layer current_device.cpp runtime.cpp sort.cu support.cu)
  list(TRANSFORM cuda_layer PREPEND kernels/cuda/)
  target_sources(transect PRIVATE ${cuda_layer})
  set_source_files_properties(${cuda_layer} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(transect PRIVATE kernels kernels/cuda)
  target_link_libraries(transect PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static> ${CMAKE_DL_LIBS})
else()
  target_sources(transect PRIVATE host/api/without_cuda.cpp)
endif()

include(${PROJECT_SOURCE_DIR}/host/bake/sources.cmake)
include(${PROJECT_SOURCE_DIR}/host/expression/sources.cmake)
include(${PROJECT_SOURCE_DIR}/host/polygon/sources.cmake)
transect_compile_together(transect 10)
