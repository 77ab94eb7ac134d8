#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "transect/isobands.hpp"
#include "transect/isolines.hpp"

// Contours of rasters that need not fit in memory. Reading, computing and writing overlap: `read`
// and the sink are each called on a thread of their own, one call at a time and in order. What they
// throw stops the run and is thrown again to the caller. The batches, put end to end, are byte for
// byte the result of the call on the whole raster.
namespace transect {

struct RasterSource {
  /// The size, sample type, nodata, geotransform and grid. The sample pointer is null, of that
  /// type.
  Raster shape;
  /// Writes `count` whole rows, one after another. Each pass asks for each row once, top to bottom.
  std::function<void(std::int64_t first_row, std::int64_t count, void* samples)> read;
  /// Reads start at multiples of this if memory allows, such as the height of the file's tiles.
  std::int64_t block_rows = 1;
};

struct StreamOptions {
  /// Bytes for samples, work and results on their way out. A budget too small for a few rows is
  /// refused. One line or polygon is always delivered whole, whatever its size.
  std::size_t memory = std::size_t{512} << 20;
  /// Where unfinished lines and polygons go beyond the budget, in files that have no name. By
  /// default the system's temporary folder.
  std::filesystem::path spill_folder{};
  /// Told the share of the work that is done, which rises to 1. Called on the sink's thread.
  std::function<void(double)> progress{};
};

[[nodiscard]] std::optional<ValueRange> value_range(const Context& context,
                                                    const RasterSource& source,
                                                    const StreamOptions& options = {});

/// Delivers lines as they are completed.
void isolines(const Context& context, const RasterSource& source, std::span<const double> levels,
              const std::function<void(const Lines&)>& sink, const StreamOptions& options = {});

/// Delivers polygons once the last row has been read.
void isobands(const Context& context, const RasterSource& source, std::span<const double> levels,
              const std::function<void(const Bands&)>& sink, const StreamOptions& options = {});

}  // namespace transect
