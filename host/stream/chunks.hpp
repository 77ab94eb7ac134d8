#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>

#include "backend/contour_plan.hpp"
#include "stream/open_ends.hpp"
#include "transect/isobands.hpp"
#include "transect/isolines.hpp"
#include "transect/regions.hpp"

// Contours of a raster whose chunks lie on different machines. Each chunk is contoured alone, and
// holds back its shapes that touch a seam. Their ends are joined in any order that keeps to
// rectangles. Each join learns which shapes are now whole, and those are stitched from fragments
// that come straight from the chunks. All whole shapes, sorted by key, are byte for byte the result
// for the whole raster. Bytes that pass between the steps are for this version alone.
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

/// Throws `InvalidInput` if a chunk of this size has no cell, or does not fit there.
[[nodiscard]] Frame checked_frame(std::int64_t rows, std::int64_t columns, const ChunkPlace& place);

using Bytes = std::span<const std::byte>;

struct WholeShapes {
  std::variant<Lines, Bands, Regions> shapes;
  Buffer<OrderKey> keys;  ///< Ascending.
};

struct ContouredChunk {
  WholeShapes whole;
  Buffer<std::byte> held;  ///< For `fragments_of`.
  Buffer<std::byte> ends;  ///< For `join_ends`.
};

/// What a chunk of this size needs of the whole raster's lattice. If that `wraps`, the chunks are
/// those of the raster with its first column repeated after its last.
[[nodiscard]] Buffer<std::byte> lattice_for_chunk(const detail::Lattice& whole,
                                                  const ChunkPlace& place, std::int64_t rows,
                                                  std::int64_t columns);

/// The chunk has at least one cell. Without a `lattice`, the whole raster has its geotransform.
template <Memory Where>
[[nodiscard]] ContouredChunk contour_chunk(const Context& context, detail::Shapes shapes,
                                           const BasicRaster<Where>& chunk, const ChunkPlace& place,
                                           std::span<const double> levels, Bytes lattice = {});

struct Join {
  Buffer<std::byte> ends;
  std::array<Buffer<Outcome>, 2>
      outcomes;  ///< For the chunks in the first rectangle, and in the second.
};

/// Joins the ends of two rectangles. The second lies just below or right of the first.
[[nodiscard]] Join join_ends(Bytes first, Bytes second);

/// A chunk's share of the shapes that a join made whole. `outcomes` are from each join that the
/// chunk is in, up to that one.
[[nodiscard]] Buffer<std::byte> fragments_of(Bytes held,
                                             std::span<const std::span<const Outcome>> outcomes);

/// Takes the fragments from each chunk of one join.
[[nodiscard]] WholeShapes stitch_fragments(const Context& context,
                                           std::span<const Bytes> fragments);

}  // namespace transect::stream
