find_package(GTest REQUIRED)
include(GoogleTest)

# Every test target finds support/ and the data that lies beside the repository.
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
add_compile_definitions(TRANSECT_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")

foreach(part twin library)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
if(TRANSECT_CLI)
  add_subdirectory(cli)
endif()
