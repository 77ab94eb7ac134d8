#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "transect/isobands.hpp"
#include "transect/isolines.hpp"

namespace transect::cli {

/// Gathers the batches of a streaming call, since simplification must see all that it keeps apart.
class WholeMap {
 public:
  void add(const Lines& lines);
  void add(const Bands& bands);

  /// Each empties the map.
  [[nodiscard]] Lines take_simplified_lines(const Context& context, double tolerance);
  /// The corners of the raster stay.
  [[nodiscard]] Bands take_simplified_bands(const Context& context, double tolerance,
                                            const Raster& raster);

 private:
  std::vector<Point<double>> coords_;
  std::vector<std::int64_t> path_offsets_{0};
  std::vector<std::int64_t> polygon_offsets_{0};
  std::vector<double> low_;  ///< Or a line's level.
  std::vector<double> high_;
};

}  // namespace transect::cli
