target_sources(transect PRIVATE
  ${CMAKE_CURRENT_LIST_DIR}/bake.cpp
  ${CMAKE_CURRENT_LIST_DIR}/mask.cpp
  ${CMAKE_CURRENT_LIST_DIR}/outlines.cpp
  ${CMAKE_CURRENT_LIST_DIR}/slivers.cpp)
