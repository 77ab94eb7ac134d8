find_package(GDAL 3.4 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# Everything but main, so that tests can link to it.
add_library(transect_commands STATIC
  arguments/gdal_contour.cpp
  arguments/parser.cpp
  commands/bake.cpp
  commands/bake_output.cpp
  commands/bench.cpp
  commands/clip.cpp
  commands/contour.cpp
  commands/contour_levels.cpp
  commands/contour_writer.cpp
  commands/derived_layer.cpp
  commands/feature_classes.cpp
  commands/info.cpp
  commands/inspect.cpp
  commands/intersect.cpp
  commands/join.cpp
  commands/kept_vertices.cpp
  commands/locate.cpp
  commands/pieces.cpp
  commands/raycast.cpp
  commands/simplify.cpp
  commands/source_columns.cpp
  commands/trace.cpp
  commands/visibility.cpp
  commands/whole_map.cpp
  demo/cave.cpp
  demo/demo.cpp
  demo/sample_data.cpp
  gdal/checked_files.cpp
  gdal/crs.cpp
  gdal/dataset.cpp
  gdal/errors.cpp
  gdal/geometry.cpp
  input/checks/ascii_grid.cpp
  input/checks/coordinates.cpp
  input/checks/json_coordinates.cpp
  input/checks/vrt_columns.cpp
  input/coordinate_axes.cpp
  input/file_text.cpp
  input/image_reader.cpp
  input/layer_reader.cpp
  input/layer_table.cpp
  input/mosaic.cpp
  input/placement.cpp
  input/point_input.cpp
  input/raster_input.cpp
  input/raster_reader.cpp
  input/records.cpp
  input/ring_input.cpp
  input/segment_input.cpp
  input/shape_input.cpp
  input/table.cpp
  input/text_table.cpp
  input/tile_rows.cpp
  input/wkt_table.cpp
  number_text.cpp
  output/creation_options.cpp
  output/csv_writer.cpp
  output/dbase_number.cpp
  output/destination.cpp
  output/format_traits.cpp
  output/geojson_crs.cpp
  output/layer_writer.cpp
  output/packed_index.cpp
  output/replacement.cpp
  output/staged_output.cpp
  output/staging_folder.cpp
  output/svg_writer.cpp
  output/text_stream.cpp
  run/first_difference.cpp
  run/job.cpp
  run/messages.cpp
  run/scratch_file.cpp)
target_include_directories(transect_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(transect_commands
  PUBLIC transect::transect GDAL::GDAL
  PRIVATE transect_bench_core CLI11::CLI11 TBB::tbb Threads::Threads)
transect_compile_together(transect_commands 14)
# Parsing takes no time to run, and much to optimise.
set_source_files_properties(arguments/parser.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O0>)

add_executable(transect_cli main.cpp)
target_link_libraries(transect_cli PRIVATE transect_commands)
set_target_properties(transect_cli PROPERTIES
  OUTPUT_NAME transect
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS transect_cli)
