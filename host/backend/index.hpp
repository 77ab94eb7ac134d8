#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "transect/box.hpp"
#include "transect/pairs.hpp"
#include "transect/polygon_view.hpp"
#include "transect/rules/tree.hpp"

namespace transect::rules {
template <class T>
struct RayBatch;
}

// What the API and the back ends agree on for collision queries.
namespace transect::detail {

enum class Indexed : std::uint8_t { walls, convex_polygons, rings };

/// The shapes of an index, in one back end's memory. Arrays of the other kinds are empty.
template <class T, Memory Where>
struct IndexedShapes {
  Indexed kind = Indexed::walls;
  /// The walls; or the diagonal of each convex polygon's or ring's box.
  BufferIn<Where, Segment<T>> items{};

  // As in `ConvexPolygons`.
  BufferIn<Where, Segment<T>> edges{};
  BufferIn<Where, std::int32_t> edge_numbers{};
  BufferIn<Where, std::int32_t> edge_offsets{};

  // As in `rules::ChainedRings`. No ring is empty.
  BufferIn<Where, Point<double>> vertices{};
  BufferIn<Where, Box> chain_boxes{};
  BufferIn<Where, std::int64_t> ring_offsets{};
  BufferIn<Where, std::uint32_t> ring_polygons{};
  Fill fill = Fill::even_odd;
};

/// The arrays of a `rules::Tree`. The width of its blocks is the back end's own.
template <Memory Where>
struct TreeArrays {
  BufferIn<Where, std::byte> blocks{};
  rules::Branch root = rules::no_branch;
  BufferIn<Where, std::uint32_t> duplicate_starts{};
  BufferIn<Where, std::uint32_t> duplicate_members{};
};

template <class T, Memory Where>
struct Index : IndexedShapes<T, Where> {
  TreeArrays<Where> tree{};
};

/// What a search is to give beside the number of matches.
enum class Wanted : std::uint8_t { count, pairs, records, lowest_items };

struct SearchOptions {
  Wanted wanted;
  RelationMask relations = relations::meet;  ///< For walls.
  bool self = false;  ///< The queries are the walls, and each meets only those after it.
};

/// One pass of a search: consecutive valid queries, of which a point is one of no length.
template <class T>
struct Pass {
  SegmentColumns<T> queries;
  std::size_t size;
  std::uint32_t first;     ///< The number of `queries[0]`.
  std::size_t most_pairs;  ///< To hold, unless there is only one query.
  std::size_t room;        ///< The pass ends before the query that takes the matches beyond this.
  bool opens_page;         ///< Its first query is taken even so.
};

template <class T, Memory Where>
struct Found {
  std::size_t queries = 0;  ///< How many were taken.
  std::uint64_t count = 0;
  std::size_t pairs_held = 0;
  BufferIn<Where, Match> pairs{};
  BufferIn<Where, Intersection<T>> intersections{};
  BufferIn<Where, Clip<T>> clips{};
  BufferIn<Where, std::int32_t> lowest_items{};
};

/// Two sets of valid points, and the words of their `BitMatrix`.
template <class T>
struct VisibilityBatch {
  const Point<T>* rows;
  std::size_t row_count;
  const Point<T>* columns;
  std::size_t column_count;
  std::uint64_t* words;
};

/// The steps of kernels/ for collision queries, on the CPU's threads or on one stream of a GPU.
/// Pointers are in that back end's memory.
template <class T, Memory Where>
class QuerySteps {
 public:
  virtual ~QuerySteps() = default;

  /// How many a search should hold at a time. Each takes up to 128 bytes.
  [[nodiscard]] virtual std::size_t pairs_per_pass() const = 0;
  /// The first segment that is invalid, or has an invalid start parameter if those are given.
  /// Waits.
  [[nodiscard]] virtual std::optional<std::size_t> first_invalid(const SegmentColumns<T>& segments,
                                                                 std::size_t size,
                                                                 const T* start) const = 0;
  [[nodiscard]] virtual BufferIn<Where, Segment<T>> packed(const SegmentColumns<T>& segments,
                                                           std::size_t size) const = 0;
  /// The size and both addresses are multiples of 4.
  virtual void copy(void* to, const void* from, std::size_t bytes) const = 0;

  /// Waits to learn sizes.
  [[nodiscard]] virtual TreeArrays<Where> build(const IndexedShapes<T, Where>& shapes) const = 0;
  virtual void cast(const Index<T, Where>& index, const rules::RayBatch<T>& batch) const = 0;
  virtual void visibility_matrix(const Index<T, Where>& index,
                                 const VisibilityBatch<T>& batch) const = 0;
  /// Nothing if the pass would hold more than its `most_pairs`. Waits to learn sizes.
  [[nodiscard]] virtual std::optional<Found<T, Where>> search(const Index<T, Where>& index,
                                                              const SearchOptions& options,
                                                              const Pass<T>& pass) const = 0;
};

}  // namespace transect::detail
