#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>

#include "api/contour_plan.hpp"
#include "transect/isobands.hpp"
#include "transect/isolines.hpp"

// Contours of a raster whose chunks lie on different machines. Each chunk is contoured alone, and
// neighbours are joined in any order that keeps to rectangles. Every step hands back the shapes
// that it finished. All of those, sorted by key, are byte for byte the result for the whole raster.
namespace transect::stream {

/// Compared as numbers, first to last.
using OrderKey = std::array<std::uint64_t, 4>;

/// Where a chunk lies. It shares its outer rows and columns of samples with its neighbours.
struct ChunkPlace {
  std::int64_t first_row;
  std::int64_t first_column;
  std::int64_t raster_rows;
  std::int64_t raster_columns;
};

struct ChunkResult {
  std::variant<Lines, Bands> finished;
  Buffer<OrderKey> keys;   ///< Of the finished shapes, ascending.
  Buffer<std::byte> open;  ///< What still touches a seam, for `join_chunks` of this version.
};

/// The chunk has at least one cell, and the geotransform of the whole raster.
[[nodiscard]] ChunkResult contour_chunk(const Context& context, detail::Shapes shapes,
                                        const Raster& chunk, const ChunkPlace& place,
                                        std::span<const double> levels);

/// Joins what is open in two rectangles. The second lies just below or right of the first.
[[nodiscard]] ChunkResult join_chunks(const Context& context, std::span<const std::byte> first,
                                      std::span<const std::byte> second);

}  // namespace transect::stream
