add_executable(destructible_terrain destructible_terrain/main.cpp)
target_link_libraries(destructible_terrain PRIVATE transect::transect)
add_test(NAME Examples.DestructibleTerrain COMMAND destructible_terrain)

add_executable(carve_terrain destructible_terrain/carve.cpp)
target_link_libraries(carve_terrain PRIVATE transect::transect)
add_test(NAME Examples.CarveTerrain COMMAND carve_terrain)

if(TRANSECT_HAS_CUDA)
  # The same source under a name that sends it to nvcc, which also makes a kernel of the functor.
  configure_file(destructible_terrain/main.cpp destructible_terrain.cu COPYONLY)
  add_executable(destructible_terrain_nvcc ${CMAKE_CURRENT_BINARY_DIR}/destructible_terrain.cu)
  target_link_libraries(destructible_terrain_nvcc PRIVATE transect::transect)
  add_test(NAME Examples.DestructibleTerrainWithNvcc COMMAND destructible_terrain_nvcc)
endif()
