#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>

#include "transect/box.hpp"
#include "transect/context.hpp"
#include "transect/device_memory.hpp"
#include "transect/rules/half.hpp"
#include "transect/rules/lattice.hpp"

namespace transect {

/// The most rows, and the most columns, of a raster.
inline constexpr std::int64_t max_raster_side = std::int64_t{1} << 27;

/// The address of sample [0, 0], in any of the types that are read in place.
using Samples = std::variant<const std::uint8_t*, const std::int16_t*, const std::uint16_t*,
                             const std::int32_t*, const float*, const double*, const Half*>;

/// What a geotransform cannot say about a grid.
struct GridLayout {
  /// Where the samples lie, in place of the geotransform: two strictly monotone vectors, or values
  /// for each sample. They are in host memory, wherever the samples are. A position that is not
  /// finite makes its sample a void, and longitudes that jump by 360 are unwrapped. A cell that is
  /// folded or concave is refused, and so is a grid that lies over itself, unless voids hide that.
  Coordinate x{};
  Coordinate y{};
  /// Unless 0, the first column follows the last again, so far on in x. Shapes are cut there.
  double period = 0;
  /// Shapes reach the edges of the outer pixels and of voids, as those of gdal_contour do.
  bool extend = false;
};

/// A view of a grid of samples, which it does not own. Use `Raster` or `DeviceRaster`.
/// A sample that is NaN, infinite or nodata is a void, and cells with such a corner are left out.
template <Memory Where>
struct BasicRaster {
  Samples samples{};
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// Samples from one row to the next, at least `columns` in magnitude; 0 means `columns`.
  std::int64_t row_stride = 0;
  /// For float32 samples it is first rounded to float32.
  std::optional<double> nodata{};
  /// By default, sample [row, column] lies at x = column, y = row.
  GeoTransform transform{};
  GridLayout grid{};
};

using Raster = BasicRaster<Memory::host>;
using DeviceRaster = BasicRaster<Memory::device>;

// These three read no samples.
/// Whether there is any area to contour.
[[nodiscard]] bool has_cells(const Raster& raster);
/// Whether the columns span the period, or will once the first follows the last.
[[nodiscard]] bool goes_round(const Raster& raster, double period = 360);
/// The bounds of all that its contours can reach.
[[nodiscard]] Box extent(const Context& context, const Raster& raster);

struct ValueRange {
  double min;
  double max;
};

/// The lowest and highest sample that is not a void; nothing if all are. Waits for its result.
[[nodiscard]] std::optional<ValueRange> value_range(const Context& context, const Raster& raster);
[[nodiscard]] std::optional<ValueRange> value_range(const Context& context,
                                                    const DeviceRaster& raster);

}  // namespace transect
