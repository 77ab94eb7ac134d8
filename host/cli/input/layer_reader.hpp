#pragma once

#include <ogr_api.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/feature.hpp"
#include "cli/file_error.hpp"
#include "cli/gdal/crs.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/input/attributes.hpp"
#include "cli/input/columns.hpp"
#include "cli/input/file_text.hpp"
#include "cli/input/wkt_table.hpp"

namespace transect::cli {

/// Goes through the features of a file's one layer, or of the one that FILE:LAYER names. Every
/// fault is a `FileError`.
class LayerReader {
 public:
  /// A point, a line or a polygon's ring, as stored.
  struct Part {
    GeometryKind kind;
    bool is_hole;
    std::vector<Point<double>> coords;
    std::vector<double> heights{};   ///< Empty, or the Z of each vertex.
    std::vector<double> measures{};  ///< Likewise M.
  };

  explicit LayerReader(const std::string& path);

  [[nodiscard]] Crs crs() const;
  [[nodiscard]] bool has_geometry() const;
  void require_geometry() const;

  /// Moves to the next feature; false after the last.
  bool next();
  /// The feature's position in the layer, from 0.
  [[nodiscard]] std::size_t number() const { return count_ - 1; }
  /// The feature's parts in stored order; none if it is empty.
  [[nodiscard]] std::span<const Part> parts() const { return parts_; }
  /// Whether the feature is a collection, such as a multipolygon.
  [[nodiscard]] bool is_multi() const { return multi_; }
  /// For a fault of the feature, such as "is a point".
  [[nodiscard]] FileError error(const std::string& fault) const;

  [[nodiscard]] const std::vector<Field>& fields() const { return attributes_.fields(); }
  /// The feature's attributes.
  [[nodiscard]] std::span<const Value> values() const { return attributes_.row(number()); }

  /// Adds a notice if any of the features that have been read were empty.
  void note_empty_features() const;
  /// Likewise if any had a Z or M other than 0.
  void note_flattening() const;

  /// The attributes of all features, once they have been read. Their IDs come last, unless those
  /// only count them.
  [[nodiscard]] Attributes take_attributes();

 private:
  void add_parts(OGRGeometryH geometry);
  void add_part(OGRGeometryH part, GeometryKind kind, bool is_hole);
  void check_complete() const;

  std::string path_;
  std::unique_ptr<WktTable> table_;  ///< Stands in for a text file.
  std::unique_ptr<FileText> piped_;  ///< Likewise for a pipe, which could not be checked.
  Dataset dataset_;
  OGRLayerH layer_;
  int wkt_field_ = -1;  ///< The column of a text file that holds the geometry.
  Attributes attributes_;
  std::vector<std::int64_t> ids_;
  std::size_t count_ = 0;
  std::size_t empty_count_ = 0;
  std::vector<Part> parts_;
  bool multi_ = false;
  bool off_plane_ = false;
};

}  // namespace transect::cli
