#pragma once

#include "transect/rules/arithmetic.hpp"

// Marching squares within one cell. A sample's rank is the number of levels at or below it, so it
// is inside level k when its rank exceeds k, and a grid edge is crossed by the levels between the
// ranks of its ends.
namespace transect::rules {

inline constexpr std::int32_t void_rank = -1;

/// A sample, or the cell that has it as its top left corner. Ordered row by row.
using GridPoint = std::uint64_t;
/// Twice the grid point at which the edge starts, plus one if it runs down rather than right.
using GridEdge = std::uint64_t;

inline constexpr GridPoint next_row = GridPoint{1} << 31;
inline constexpr GridPoint no_point = ~GridPoint{0};

TRANSECT_RULE GridPoint grid_point(std::int64_t row, std::int64_t column) {
  return static_cast<GridPoint>(row) * next_row + static_cast<GridPoint>(column);
}
TRANSECT_RULE std::int32_t row_of(GridPoint point) {
  return static_cast<std::int32_t>(point / next_row);
}
TRANSECT_RULE std::int32_t column_of(GridPoint point) {
  return static_cast<std::int32_t>(point % next_row);
}
TRANSECT_RULE bool runs_down(GridEdge edge) { return (edge & 1) != 0; }
TRANSECT_RULE GridPoint start_of(GridEdge edge) { return edge / 2; }
TRANSECT_RULE GridPoint end_of(GridEdge edge) {
  return start_of(edge) + (runs_down(edge) ? next_row : 1);
}

/// Side s of a cell runs from corner s to corner s + 1, the corners going round from top left to
/// top right. The opposite side is s ^ 2.
enum Side : std::uint8_t { top, right, bottom, left };

TRANSECT_RULE GridEdge edge_of(GridPoint cell, unsigned side) {
  return 2 * (cell + (side == right ? 1 : 0) + (side == bottom ? next_row : 0)) + (side & 1);
}

/// What to add to a cell to get the one across a side. Past the grid it gives a cell that is in
/// none.
TRANSECT_RULE GridPoint step_across(unsigned side) {
  const GridPoint step = (side & 1) != 0 ? 1 : next_row;
  return side == right || side == bottom ? step : 0 - step;
}

/// The sample at a corner of a cell.
TRANSECT_RULE GridPoint corner_of(GridPoint cell, unsigned corner) {
  return cell + ((corner + 1) >> 1 & 1) + ((corner & 2) != 0 ? next_row : 0);
}

/// The cell that has both edges as sides.
TRANSECT_RULE GridPoint cell_between(GridEdge a, GridEdge b) {
  return grid_point(lesser(row_of(start_of(a)), row_of(start_of(b))),
                    lesser(column_of(start_of(a)), column_of(start_of(b))));
}

/// A line segment through a cell, by the sides at which it enters and leaves.
struct Passage {
  unsigned entry;
  unsigned exit;

  /// The other segment of a saddle.
  [[nodiscard]] TRANSECT_RULE Passage opposite() const { return {entry ^ 2, exit ^ 2}; }
};

/// The passage for each set of inside corners, directed to keep them on its left.
class Passages {
 public:
  /// `mirrored` if the output coordinates have the opposite handedness to (column, row).
  explicit constexpr Passages(bool mirrored) : mirrored_(mirrored) {
    for (unsigned inside = 1; inside < 15; ++inside) {
      const auto is_inside = [inside](unsigned corner) { return (inside >> corner % 4 & 1) != 0; };
      unsigned entry = 0;
      while (!is_inside(entry) || is_inside(entry + 1)) ++entry;
      unsigned exit = (entry + 3) % 4;
      while (is_inside(exit)) exit = (exit + 3) % 4;
      entries_ |= (mirrored ? exit : entry) << 2 * inside;
      exits_ |= (mirrored ? entry : exit) << 2 * inside;
    }
  }

  /// For a saddle, one of the two passages; `joined` if its inside corners connect.
  TRANSECT_RULE Passage operator()(unsigned inside, bool joined = false) const {
    return {entries_ >> 2 * inside & 3, (exits_ >> 2 * inside & 3) ^ (joined ? 2 : 0)};
  }

  [[nodiscard]] TRANSECT_RULE bool mirrored() const { return mirrored_; }

 private:
  bool mirrored_;
  std::uint32_t entries_ = 0;  // Two bits for each set.
  std::uint32_t exits_ = 0;
};

/// The levels from `first` up to, but not including, `last`.
struct LevelRange {
  std::int32_t first;
  std::int32_t last;

  [[nodiscard]] TRANSECT_RULE std::int32_t size() const { return last - first; }
  [[nodiscard]] TRANSECT_RULE bool contains(std::int32_t level) const {
    return (level >= first) & (level < last);
  }
};

TRANSECT_RULE LevelRange levels_between(std::int32_t rank, std::int32_t other_rank) {
  return {lesser(rank, other_rank), greater(rank, other_rank)};
}

/// The ranks of a cell's corners.
struct Cell {
  std::int32_t rank[4];

  [[nodiscard]] TRANSECT_RULE bool has_void() const {
    return (rank[0] | rank[1] | rank[2] | rank[3]) < 0;
  }

  /// The levels that pass between two corners that are not voids.
  [[nodiscard]] TRANSECT_RULE LevelRange levels() const {
    // A void is the lowest rank as a signed number and the highest as an unsigned one.
    auto low =
        lesser(lesser<std::uint32_t>(rank[0], rank[1]), lesser<std::uint32_t>(rank[2], rank[3]));
    return {static_cast<std::int32_t>(low),
            greater(greater(rank[0], rank[1]), greater(rank[2], rank[3]))};
  }

  /// The levels at which the cell is a saddle.
  [[nodiscard]] TRANSECT_RULE LevelRange saddles() const {
    LevelRange one = levels_between(rank[0], rank[2]);
    LevelRange other = levels_between(rank[1], rank[3]);
    const std::int32_t first = lesser(one.last, other.last);
    return {first, greater(first, greater(one.first, other.first))};
  }

  /// Bit c is set if corner c is inside.
  [[nodiscard]] TRANSECT_RULE unsigned inside(std::int32_t level) const {
    const auto bit = [level](std::int32_t corner) {
      return static_cast<unsigned>(level - corner) >> 31;
    };
    return bit(rank[0]) + 2 * bit(rank[1]) + 4 * (bit(rank[2]) + 2 * bit(rank[3]));
  }
};

/// Where a line stands among the others: the order that streaming can keep.
struct LineOrder {
  GridPoint last_cell;
  GridEdge first_edge;
  std::int32_t level;

  friend TRANSECT_RULE bool operator<(const LineOrder& a, const LineOrder& b) {
    if (a.last_cell != b.last_cell) return a.last_cell < b.last_cell;
    return a.level != b.level ? a.level < b.level : a.first_edge < b.first_edge;
  }
};

/// Finds the sample that all the crossed edges of a line have in common. A line is a dot, and is
/// dropped, if there is one and it equals the level.
class Hub {
 public:
  /// A longer line has none.
  static constexpr unsigned most_segments = 4;

  TRANSECT_RULE explicit Hub(GridEdge first) : one_(start_of(first)), other_(end_of(first)) {}

  TRANSECT_RULE void add(GridEdge edge) {
    one_ = (one_ == start_of(edge)) | (one_ == end_of(edge)) ? one_ : no_point;
    other_ = (other_ == start_of(edge)) | (other_ == end_of(edge)) ? other_ : no_point;
  }

  /// After at least two edges: the sample, or `no_point`.
  [[nodiscard]] TRANSECT_RULE GridPoint sample() const { return lesser(one_, other_); }

 private:
  GridPoint one_;
  GridPoint other_;
};

/// A line's pivot is its hub, if that sample lies on the level: the line is then a dot, or a piece
/// of one. The line crosses `count` edges of the field.
template <class Field>
TRANSECT_RULE GridPoint pivot_of(const Field& field, const GridEdge* edges, std::size_t count,
                                 std::int32_t level) {
  if (count > Hub::most_segments + 1) return no_point;
  Hub hub(edges[0]);
  for (std::size_t i = 1; i < count; ++i) hub.add(edges[i]);
  const GridPoint sample = hub.sample();
  return sample != no_point && field.is_dot(sample, level) ? sample : no_point;
}

}  // namespace transect::rules
