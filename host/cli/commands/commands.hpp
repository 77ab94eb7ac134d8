#pragma once

#include "cli/arguments/program.hpp"
#include "cli/input/table.hpp"
#include "transect/polygon_view.hpp"

// Each command declares its options in the file that does its work.
namespace transect::cli {

void add_contour(Program& program);
void add_trace(Program& program);
void add_bake(Program& program);
void add_intersect(Program& program);
void add_clip(Program& program);
void add_join(Program& program);
void add_raycast(Program& program);
void add_visibility(Program& program);
void add_locate(Program& program);
void add_inspect(Program& program);
void add_decompose(Program& program);
void add_simplify(Program& program);
void add_inflate(Program& program);
void add_cut(Program& program);
void add_bench(Program& program);
void add_demo(Program& program);
void add_info(Program& program);

inline constexpr const char* segments_help = "A table with x0,y0,x1,y1, or a line or polygon layer";
inline constexpr const char* points_help = "A table with x,y or lon,lat, or a point layer";
inline constexpr const char* layer_help = "A layer that GDAL reads, or CSV with a WKT column";
inline constexpr const char* simplify_help =
    "Drop vertices within this distance, keeping the topology";

/// Each adds --ROLE-columns, for the input whose items the result's field ROLE numbers.
inline Option add_segment_columns(Command& command, const std::string& role, TableFile& file) {
  return command.name_list("--" + role + "-columns", "X0,Y0,X1,Y1", file.columns,
                           "The columns that hold that table's coordinates");
}
inline Option add_point_columns(Command& command, TableFile& file) {
  return command.name_list("--point-columns", "X,Y", file.columns,
                           "The columns that hold the points' coordinates");
}

inline void add_fill_option(Command& command, Fill& fill) {
  command.choice("--fill", fill, "even-odd|non-zero", "Which points the rings enclose");
}

}  // namespace transect::cli
