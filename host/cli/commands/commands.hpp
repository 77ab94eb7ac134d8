#pragma once

#include <memory>
#include <optional>

#include "cli/arguments/program.hpp"
#include "cli/input/table.hpp"
#include "transect/polygon_view.hpp"

// Options that several commands share. Each command declares its own in the file that does its
// work, and has a line in main.cpp.
namespace transect::cli {

inline constexpr const char* segments_help = "A table with x0,y0,x1,y1, or a line or polygon layer";
inline constexpr const char* layer_help = "A layer that GDAL reads, or CSV with a WKT column";
inline constexpr const char* simplify_help =
    "Drop vertices within this distance, keeping the topology";

/// Adds --ROLE-columns, for the input whose items the result's field ROLE numbers.
inline CLI::Option* add_segment_columns(CLI::App& command, const std::string& role,
                                        TableFile& file) {
  return add_names(command, "--" + role + "-columns", "X0,Y0,X1,Y1", file.columns,
                   "The columns that hold that table's coordinates");
}

/// An input of segments, with its --ROLE-columns.
inline void add_segments_input(CLI::App& command, const std::string& name, const std::string& role,
                               TableFile& file, const std::string& help = segments_help) {
  command.add_option(name, file.path, help)->required();
  add_segment_columns(command, role, file);
}

/// B, for a command that otherwise takes A with itself.
inline void add_optional_b(CLI::App& command, TableFile& file, const std::string& help) {
  CLI::Option* const path = command.add_option("B", file.path, help);
  add_segment_columns(command, "b", file)->needs(path);
}

inline void add_points_input(CLI::App& command, TableFile& file) {
  command.add_option("POINTS", file.path, "A table with x,y or lon,lat, or a point layer")
      ->required();
  add_names(command, "--point-columns", "X,Y", file.columns,
            "The columns that hold the points' coordinates");
}

inline void add_bounds_option(CLI::App& command, std::optional<Box>& bounds,
                              const std::string& help) {
  const auto box = std::make_shared<Box>();
  add_numbers(command, "--bounds", "X0,Y0,X1,Y1", {&box->x0, &box->y0, &box->x1, &box->y1}, help)
      ->each([box, &bounds](const std::string&) { bounds = *box; });
}

/// For a `Fill`, or an optional one.
template <class Rule>
CLI::Option* add_fill_option(CLI::App& command, Rule& fill) {
  return add_choice(command, "--fill", fill, "even-odd|non-zero", "Which points the rings enclose");
}

}  // namespace transect::cli
