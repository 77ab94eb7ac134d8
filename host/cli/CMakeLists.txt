find_package(GDAL 3.6 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(EXPAT REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# Everything but main, so that tests can link to it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources main.cpp)
add_library(transect_commands STATIC ${sources})
target_include_directories(transect_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(transect_commands
  PUBLIC transect::transect CLI11::CLI11 GDAL::GDAL
  PRIVATE transect_bench_core EXPAT::EXPAT TBB::tbb Threads::Threads)
transect_compile_together(transect_commands 14)
# Parsing takes no time to run, and much to optimise.
set_source_files_properties(arguments/program.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)

add_executable(transect_cli main.cpp)
target_link_libraries(transect_cli PRIVATE transect_commands)
set_target_properties(transect_cli PROPERTIES
  OUTPUT_NAME transect
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS transect_cli)
