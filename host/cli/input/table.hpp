#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/input/columns.hpp"
#include "cli/input/source.hpp"

// A table of points or segments, whatever its format.
namespace transect::cli {

/// An input that may be a table, as the arguments give it.
struct TableFile {
  std::string path{};
  std::vector<std::string> columns{};  ///< Of its coordinates; empty for the usual ones.
};

/// Where a table's coordinates are.
struct TableHeader {
  std::vector<std::string> names;      ///< Of all columns.
  std::vector<std::size_t> positions;  ///< Of the coordinates, in their order.

  /// The columns that hold no coordinate.
  [[nodiscard]] std::vector<std::size_t> others() const;
};

/// Finds the coordinates' columns among a header's.
class CoordinateColumns {
 public:
  /// `count` is 2 for points and 4 for segments.
  CoordinateColumns(const TableFile& file, std::size_t count);

  /// Those that the user named, or else x,y or x0,y0,x1,y1.
  [[nodiscard]] const std::vector<std::string>& preferred() const { return preferred_; }
  [[nodiscard]] bool are_named() const { return named_; }
  /// Such as "the columns x,y", and how to choose others.
  [[nodiscard]] std::string description() const;

  [[nodiscard]] std::optional<TableHeader> find_preferred(ColumnNames header) const;
  /// Such as lon,lat. Throws `FileError` if there are two sets of them.
  [[nodiscard]] std::optional<TableHeader> find_synonyms(ColumnNames header) const;

 private:
  std::string path_;
  bool named_;
  std::vector<std::string> preferred_;
};

/// Whether a column of this name may be taken for a coordinate without an option.
[[nodiscard]] bool names_coordinate(std::string_view column);

struct Table {
  Source source;                ///< Its attributes are the other columns.
  std::vector<double> numbers;  ///< The coordinates, row by row.
};

/// `attributes` has the header's other columns. One without a name gets "field_N", or is dropped if
/// it is empty.
[[nodiscard]] Source table_source(const std::string& path, const TableHeader& header,
                                  Attributes attributes);

}  // namespace transect::cli
