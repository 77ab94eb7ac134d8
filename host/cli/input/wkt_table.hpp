#pragma once

#include <string>
#include <vector>

#include "cli/input/records.hpp"

namespace transect::cli {

/// Whether the record is the header of a table with a column named WKT or, failing that, geometry.
[[nodiscard]] bool is_wkt_header(const Records& records);

/// A copy in memory of a text table that has its geometry as WKT, in the one form that every
/// version of GDAL's CSV driver reads right: commas, no titles and no blank rows. Its .prj and
/// .csvt files go with it.
class WktTable {
 public:
  /// Throws `FileError`.
  explicit WktTable(const std::string& path);
  WktTable(const WktTable&) = delete;
  WktTable& operator=(const WktTable&) = delete;
  ~WktTable();

  [[nodiscard]] std::string path() const { return folder_ + "/table.csv"; }
  /// The line of the original that a feature came from.
  [[nodiscard]] std::size_t line_of(std::size_t feature) const { return lines_.at(feature); }

 private:
  std::string folder_;
  std::string text_;
  std::vector<std::size_t> lines_;
};

}  // namespace transect::cli
