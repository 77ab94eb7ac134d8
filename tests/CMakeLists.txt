find_package(GTest REQUIRED)
include(GoogleTest)

# Every test target finds support/ and the data that lies beside the repository.
include_directories(${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/host)
add_compile_definitions(TRANSECT_SHARED_DIR="${PROJECT_SOURCE_DIR}/../shared")

add_subdirectory(twin)
add_subdirectory(oracle)
add_subdirectory(library)
add_subdirectory(expression)
add_subdirectory(polygon)
add_subdirectory(docs)
add_subdirectory(fuzz)
add_subdirectory(threads)
if(TRANSECT_CLI)
  add_subdirectory(cli)
endif()
if(TRANSECT_PYTHON)
  add_subdirectory(python)
endif()

if(TRANSECT_INSTALL AND NOT TRANSECT_SANITIZE)
  add_test(NAME Install.CMakePackage
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-install.sh ${PROJECT_BINARY_DIR} cmake-package)
endif()

add_executable(list_gpus list_gpus.cpp)
target_link_libraries(list_gpus PRIVATE transect::transect)
