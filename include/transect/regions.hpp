#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <variant>

#include "transect/polygons.hpp"
#include "transect/stack.hpp"
#include "transect/stream.hpp"

// Polygons of masks and label images.
namespace transect {

/// The address of pixel [0, 0], in any of the types that are read in place. A mask of `bool` is one
/// of `std::uint8_t`.
using Labels = std::variant<const std::uint8_t*, const std::int8_t*, const std::uint16_t*,
                            const std::int16_t*, const std::uint32_t*, const std::int32_t*,
                            const std::int64_t*, const Half*, const float*, const double*>;

/// A view of whole numbers, as a `BasicRaster` is of samples. Use `LabelImage` or
/// `DeviceLabelImage`.
template <Memory Where>
struct BasicLabelImage {
  Labels labels{};
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  /// Pixels from one row to the next, at least `columns` in magnitude; 0 means `columns`.
  std::int64_t row_stride = 0;
  /// Pixels with this label, and those that are NaN or infinite, are in no region. The type holds
  /// every int64 and every float64.
  std::optional<long double> nodata{};
  /// It places the pixels' centres. By default, pixel [0, 0] reaches from -0.5 to 0.5.
  GeoTransform transform{};
};

using LabelImage = BasicLabelImage<Memory::host>;
using DeviceLabelImage = BasicLabelImage<Memory::device>;

/// Images of one shape, laid out as a `BasicRasterStack`. Use `LabelStack` or `DeviceLabelStack`.
template <Memory Where>
struct BasicLabelStack {
  BasicLabelImage<Where> first;
  std::int64_t count;

  BasicLabelStack(const BasicLabelImage<Where>& image, std::int64_t how_many)
      : first(image), count(how_many) {}
};

using LabelStack = BasicLabelStack<Memory::host>;
using DeviceLabelStack = BasicLabelStack<Memory::device>;

/// As a `RasterSource`.
struct LabelSource {
  LabelImage shape;
  std::function<void(std::int64_t first_row, std::int64_t count, void* labels)> read;
  std::int64_t block_rows = 1;
};

/// Polygons, and the label of each. Use `Regions` or `DeviceRegions`.
template <Memory Where>
struct BasicRegions : BasicPolygons<Where> {
  BufferIn<Where, std::int64_t> label;
};

using Regions = BasicRegions<Memory::host>;
using DeviceRegions = BasicRegions<Memory::device>;
using StackRegions = Stacked<BasicRegions, Memory::host>;
using DeviceStackRegions = Stacked<BasicRegions, Memory::device>;

/// An OGC-valid polygon for each 4-connected set of pixels with one label, along the pixels' edges.
/// Rings have a vertex where they turn and where the label across them changes, so neighbours share
/// all vertices of their border.
///
/// Polygons are ordered by their last pixel, row by row. A ring starts at its first pixel corner in
/// that order, and holes are ordered by those. Throws `InvalidInput` for a label that is not a
/// whole number, and for 2^29 or more vertices.
[[nodiscard]] Regions regions(const Context& context, const LabelImage& image);
[[nodiscard]] StackRegions regions(const Context& context, const LabelStack& stack);
/// These wait on the stream to learn the result's size.
[[nodiscard]] DeviceRegions regions(const Context& context, const DeviceLabelImage& image);
[[nodiscard]] DeviceStackRegions regions(const Context& context, const DeviceLabelStack& stack);

/// Delivers polygons as they are completed, as the calls of stream.hpp do. Those that are still
/// open take 8 bytes for each vertex, whatever the budget.
void regions(const Context& context, const LabelSource& source,
             const std::function<void(const Regions&)>& sink, const StreamOptions& options = {});

[[nodiscard]] inline Regions download(const Context& context, const DeviceRegions& regions) {
  return {download(context, static_cast<const DevicePolygons&>(regions)),
          download(context, regions.label)};
}

}  // namespace transect
