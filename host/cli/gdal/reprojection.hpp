#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "cli/gdal/crs.hpp"
#include "cli/gdal/handle.hpp"
#include "transect/box.hpp"
#include "transect/rules/geometry.hpp"

namespace transect::cli {

/// Moves points from one CRS to another. Any number of threads may use it at once.
class Reprojection {
 public:
  /// Throws `InvalidInput` if PROJ knows no way between the two.
  Reprojection(const Crs& from, const Crs& to);

  /// A point that has no place in the target becomes infinite.
  void operator()(std::span<Point<double>> points) const;

  struct Image {
    Box bounds;    ///< Of the points that have a place.
    bool is_torn;  ///< Whether it runs over an edge of the target, such as the antimeridian.
  };
  /// What becomes of a box, judged from a grid of points. Nothing if none of them has a place.
  [[nodiscard]] std::optional<Image> image_of(const Box& box) const;

 private:
  using Transformation = Handle<OGRCoordinateTransformationH, OCTDestroyCoordinateTransformation>;

  Transformation pattern_;
  mutable std::mutex mutex_;
  mutable std::vector<Transformation> idle_;  ///< Each serves one thread at a time.
};

}  // namespace transect::cli
