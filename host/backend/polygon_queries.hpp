#pragma once

#include <optional>

#include "backend/location_arrays.hpp"
#include "backend/queries.hpp"
#include "transect/rules/chain.hpp"

// The queries of a `PolygonIndex`, in the manner of queries.hpp.
namespace transect::detail {

struct OffsetRange {
  std::int64_t first = 0;
  std::int64_t last = 0;

  [[nodiscard]] std::size_t size() const { return last - first; }
};

/// What the offsets of at least one item span, unless they fall or leave 0..`limit`. Waits.
template <Memory Where>
struct CheckOffsets {
  using Result = std::optional<OffsetRange>;
  const std::int64_t* offsets;
  std::size_t items;
  std::size_t limit;
};

/// Valid lines or polygons, cut from a batch: each array starts at the first offset into it. A
/// *path* is a line or a ring. With a closing vertex for each, there are fewer than 2^32 vertices.
struct FlatShapes {
  const Point<double>* coords;
  std::size_t coord_count;
  const std::int64_t* path_offsets;
  std::size_t paths;
  const std::int64_t* polygon_offsets;  ///< Null for lines.
  std::size_t shapes;
  bool even_odd;
};

template <Memory Where>
struct ChainedShapes {
  BufferIn<Where, Point<double>> vertices{};  ///< Each ring ends with its first vertex.
  BufferIn<Where, rules::Chain> paths{};      ///< Each as a whole. An empty one has no edge.
  BufferIn<Where, rules::Chain> chains{};
  Index<double, Where> boxes{};  ///< Of the chains.
  bool even_odd = true;
  bool has_divided_polygons = false;  ///< One has more than one chain or ring.

  [[nodiscard]] rules::Chains view() const {
    return {vertices.data(), chains.data(), boxes.items.data(), even_odd};
  }
};

/// Gives no tree. Waits.
template <Memory Where>
struct MakeChains {
  using Result = ChainedShapes<Where>;
  FlatShapes shapes;
  double reach;  ///< A path of long edges gets chains of about this length, or of one edge.
};

template <Memory Where>
struct LocatePoints {
  using Result = void;
  rules::LocationTree regions;
  const Point<double>* points;
  std::size_t size;
  std::int32_t* out;
};

template <Memory Where>
struct PolygonsContaining {
  using Result = std::optional<Found<Where>>;
  rules::LocationTree regions;
  std::size_t polygons;
  const Point<double>* points;
  Pass pass;
};

template <Memory Where>
struct JoinShapes {
  using Result = std::optional<Found<Where>>;
  struct Operand {
    const ChainedShapes<Where>& shapes;
    std::size_t count;
    std::optional<rules::LocationTree> regions;  ///< Of at least the divided polygons, if any is.
  };
  Operand index;    ///< With a tree.
  Operand queries;  ///< Those of the pass.
  double reach;     ///< As for the queries' `MakeChains`.
  Pass pass;
};

template <Memory Where>
struct ObstacleVisibility {
  using Result = void;
  const ChainedShapes<Where>& obstacles;  ///< With a tree.
  rules::LocationTree regions;
  PointMatrix<double> matrix;
};

}  // namespace transect::detail
