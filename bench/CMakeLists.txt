option(TRANSECT_BENCHMARK_PEERS "Also build the benchmarks that need the peers" ON)

# The readers of real data are the tests'.
add_library(transect_bench_rows STATIC
  batch_rows.cpp named_works.cpp polygon_index_rows.cpp query_rows.cpp report.cpp run_comparisons.cpp shape_rows.cpp)
target_include_directories(transect_bench_rows PUBLIC . ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(transect_bench_rows PUBLIC
  TRANSECT_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")
target_link_libraries(transect_bench_rows PUBLIC transect_bench_core)

add_executable(transect_bench_backends main.cpp)
target_link_libraries(transect_bench_backends PRIVATE transect_bench_rows)

if(TRANSECT_BENCHMARK_PEERS)
  set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
  set(CGAL_DATA_DIR ${CMAKE_CURRENT_SOURCE_DIR})  # Unused, but CGAL warns without one.
  find_package(CGAL REQUIRED)
  find_library(DETOUR_LIBRARY Detour REQUIRED)
  find_library(GEOS_C_LIBRARY geos_c REQUIRED)

  # On its own, because CGAL brings compiler flags that would slow the other peers.
  add_library(transect_bench_cgal OBJECT peers/cgal.cpp peers/cgal_visibility.cpp)
  target_link_libraries(transect_bench_cgal PRIVATE transect_bench_rows CGAL::CGAL)

  add_executable(transect_bench peers/detour.cpp peers/geos.cpp peers/main.cpp peers/python.cpp)
  target_compile_definitions(transect_bench PRIVATE
    TRANSECT_CONTOUR_PEER="${CMAKE_CURRENT_SOURCE_DIR}/peers/contour_peer.py")
  target_link_libraries(transect_bench PRIVATE
    transect_bench_rows transect_bench_cgal ${DETOUR_LIBRARY} ${GEOS_C_LIBRARY})

  find_package(GDAL REQUIRED)  # To read the maps.
  target_sources(transect_bench PRIVATE peers/polygons.cpp)
  target_compile_definitions(transect_bench PRIVATE
    TRANSECT_EARCUT_PEER="${CMAKE_CURRENT_SOURCE_DIR}/peers/earcut_peer.py")
  target_link_libraries(transect_bench PRIVATE GDAL::GDAL)

  find_library(EMBREE_LIBRARY embree3 REQUIRED)
  find_library(BOX2D_LIBRARY box2d REQUIRED)
  target_sources(transect_bench PRIVATE peers/box2d.cpp peers/embree.cpp peers/queries.cpp)
  target_compile_definitions(transect_bench PRIVATE
    TRANSECT_JOIN_PEER="${CMAKE_CURRENT_SOURCE_DIR}/peers/join_peer.py")
  target_link_libraries(transect_bench PRIVATE ${EMBREE_LIBRARY} ${BOX2D_LIBRARY})
endif()
