#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "transect/stack.hpp"
#include "transect/stream.hpp"

// Contours that are ready to publish, of rasters in host memory or streamed. The result is the same
// bytes for any memory budget and thread count.
namespace transect {

/// The steps, in the order in which they apply. Lines stay apart, and bands valid and sealed.
struct FinishOptions {
  /// Moves points to the output's coordinates, in which the area and tolerances below are then
  /// measured. It is called on several threads at once, and must be smooth at the scale of a cell.
  std::function<void(std::span<Point<double>>)> project{};
  /// Drops each closed line of less area, and the lines inside it. The band around it takes its
  /// place, though not that of a void. This reads the raster twice.
  double min_area = 0;
  /// Cuts lines and polygons every so many cells, counted from sample [0, 0]. They come tile by
  /// tile, row-major, and are made on the CPU. 0 for no cuts.
  std::int64_t tile = 0;
  /// The tolerances of `simplify` and of `smooth`. The raster's corners stay. A map of over about
  /// 100,000 vertices is taken in blocks, and keeps the ends of each edge that joins two blocks.
  std::optional<double> simplify{};
  std::optional<double> smooth{};
};

/// With a tolerance, batches are delivered once the last row has been read. Until then, vertices
/// beyond the budget take up to 32 bytes of disk each, and 16 for each vertex of the result.
void isolines(const Context& context, const RasterSource& source, std::span<const double> levels,
              const FinishOptions& finish, const std::function<void(const Lines&)>& sink,
              const StreamOptions& options = {});
/// Without a tolerance, the polygons of a row of tiles are delivered once it has been read.
void isobands(const Context& context, const RasterSource& source, std::span<const double> levels,
              const FinishOptions& finish, const std::function<void(const Bands&)>& sink,
              const StreamOptions& options = {});

[[nodiscard]] Lines isolines(const Context& context, const Raster& raster,
                             std::span<const double> levels, const FinishOptions& finish);
[[nodiscard]] Bands isobands(const Context& context, const Raster& raster,
                             std::span<const double> levels, const FinishOptions& finish);

[[nodiscard]] StackLines isolines(const Context& context, const RasterStack& stack,
                                  std::span<const double> levels, const FinishOptions& finish);
[[nodiscard]] StackBands isobands(const Context& context, const RasterStack& stack,
                                  std::span<const double> levels, const FinishOptions& finish);

}  // namespace transect
