# A project of its own that uses Transect, in whichever of the three ways is asked for.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(TRANSECT_FOLDER)
  add_subdirectory(${TRANSECT_FOLDER} transect)
elseif(TRANSECT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(transect GIT_REPOSITORY ${TRANSECT_GIT_URL} GIT_TAG ${TRANSECT_GIT_TAG})
  FetchContent_MakeAvailable(transect)
else()
  find_package(transect 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE transect::transect)
