target_sources(transect PRIVATE
  ${CMAKE_CURRENT_LIST_DIR}/bake.cpp
  ${CMAKE_CURRENT_LIST_DIR}/chains.cpp
  ${CMAKE_CURRENT_LIST_DIR}/mask.cpp
  ${CMAKE_CURRENT_LIST_DIR}/outlines.cpp
  ${CMAKE_CURRENT_LIST_DIR}/pixel_runs.cpp
  ${CMAKE_CURRENT_LIST_DIR}/reshape.cpp
  ${CMAKE_CURRENT_LIST_DIR}/simplified.cpp
  ${CMAKE_CURRENT_LIST_DIR}/slivers.cpp
  ${CMAKE_CURRENT_LIST_DIR}/soft_corners.cpp)
