#pragma once

#include <variant>

#include "transect/rules/border.hpp"
#include "transect/rules/cell.hpp"
#include "transect/rules/crossing.hpp"
#include "transect/rules/half.hpp"
#include "transect/rules/lattice.hpp"
#include "transect/rules/saddle.hpp"

namespace transect::rules {

/// The narrowest floating-point type that holds every sample exactly.
template <class Sample>
using Value =
    std::conditional_t<(sizeof(Sample) < 4 || std::is_same_v<Sample, float>), float, double>;

/// The samples of a raster, in the memory of the back end that reads them.
template <class Sample>
struct SampleGrid {
  const Sample* data;
  std::int32_t rows;
  std::int32_t columns;
  std::int64_t row_stride;
  Value<Sample> nodata;  ///< NaN if there is none.

  [[nodiscard]] TRANSECT_RULE const Sample* row(std::int64_t r) const {
    return data + r * row_stride;
  }
  TRANSECT_RULE Value<Sample> operator[](GridPoint point) const {
    return row(row_of(point))[column_of(point)];
  }
  [[nodiscard]] TRANSECT_RULE bool is_void(Value<Sample> value) const {
    if constexpr (std::is_integral_v<Sample>) return value == nodata;
    return !(std::fabs(value) <= largest<Value<Sample>>) | (value == nodata);
  }
};

/// The lowest and highest of the samples seen so far; low > high before the first.
template <class T>
struct Extremes {
  T low = largest<T>;
  T high = -largest<T>;

  TRANSECT_RULE void add(T value, bool is_void) {
    low = lesser(low, is_void ? largest<T> : value);
    high = greater(high, is_void ? -largest<T> : value);
  }
  template <class Other>
  TRANSECT_RULE void add(const Extremes<Other>& other) {
    add(other.low, other.low > other.high);
    add(other.high, other.low > other.high);
  }
};

/// Everything that marching squares asks of a raster and its levels.
template <class Sample>
struct RasterField {
  SampleGrid<Sample> samples;
  const double* levels;  ///< Strictly ascending; at least one.
  /// For each level, the least value that a sample inside it can have.
  const Value<Sample>* thresholds;
  std::int32_t level_count;
  Spacing spacing;
  GeoTransform transform;
  Passages passages;
  /// For a window of a taller raster: its first row there, and whether more rows follow it.
  std::int32_t first_row = 0;
  bool goes_on = false;
  /// The same for a chunk of a wider raster.
  std::int32_t first_column = 0;
  bool goes_on_right = false;
  Positions positions{};  ///< If given, they take the place of the geotransform.
  Refinement refinement{};

  /// For a stack of rasters read as one: the field that places vertices in a sample's own raster.
  [[nodiscard]] TRANSECT_RULE RasterField in_pane(GridPoint sample, std::int32_t pane_rows) const {
    RasterField pane = *this;
    pane.first_row -= row_of(sample) / pane_rows * pane_rows;
    return pane;
  }

  /// The rank of a value that is not a void.
  [[nodiscard]] TRANSECT_RULE std::int32_t search_rank(Value<Sample> value) const {
    std::int32_t below = 0;
    for (std::int32_t left = level_count; left > 1; left -= left / 2) {
      below += thresholds[below + left / 2 - 1] <= value ? left / 2 : 0;
    }
    return below + (thresholds[below] <= value ? 1 : 0);
  }

  [[nodiscard]] TRANSECT_RULE std::int32_t rank(Value<Sample> value) const {
    return samples.is_void(value) ? void_rank : search_rank(value);
  }

  /// The first of a cell's saddle levels at which its high corners are not joined.
  [[nodiscard]] TRANSECT_RULE std::int32_t saddle_split(GridPoint cell, LevelRange saddles) const {
    if (refinement.on) {
      // A sample always joins its pixel's corner, so the mean there decides as it would unrefined.
      const bool first_is_high = samples[cell] > samples[cell + 1];
      const bool first_joins =
          refinement.leads_from_sample(first_row + row_of(cell), first_column + column_of(cell));
      return first_is_high == first_joins ? saddles.last : saddles.first;
    }
    while (saddles.size() > 0) {
      const std::int32_t middle = saddles.first + saddles.size() / 2;
      const bool joined =
          mean_reaches<Sample>(samples[cell], samples[cell + 1], samples[cell + next_row],
                               samples[cell + next_row + 1], levels[middle]);
      // The usual case, without a jump that cannot be predicted.
      if (saddles.size() == 1) return middle + static_cast<std::int32_t>(joined);
      saddles = {joined ? middle + 1 : saddles.first, joined ? saddles.last : middle};
    }
    return saddles.first;
  }

  /// Whether a line around this hub is a dot. On a window's seam it may go on, so it is kept.
  [[nodiscard]] TRANSECT_RULE bool is_dot(GridPoint hub, std::int32_t level) const {
    if (hub == no_point || (row_of(hub) == 0 && first_row > 0)) return false;
    if (column_of(hub) == 0 && first_column > 0) return false;
    if (column_of(hub) == samples.columns - 1 && goes_on_right) return false;
    return !(row_of(hub) == samples.rows - 1 && goes_on) && samples[hub] == levels[level];
  }

  [[nodiscard]] TRANSECT_RULE Cell cell(GridPoint point) const {
    return {{rank(samples[point]), rank(samples[point + 1]), rank(samples[point + next_row + 1]),
             rank(samples[point + next_row])}};
  }

  [[nodiscard]] TRANSECT_RULE BorderSide border_side(BorderKey key) const {
    const BorderEnds ends(key, passages.mirrored());
    return {key,
            rank(samples[ends.from]),
            rank(samples[ends.to]),
            positions.given() ? position(ends.to) : along_even(2 * ends.to, 0),
            0,
            positions.bend() ? 1 : 0};
  }

  [[nodiscard]] TRANSECT_RULE bool crowded(double a, double b) const {
    return std::fabs(b - a) >= spacing.crowded_span;
  }

  /// Only if there are `positions`.
  [[nodiscard]] TRANSECT_RULE Point<double> position(GridPoint sample) const {
    return positions(first_row + row_of(sample), first_column + column_of(sample));
  }

  /// The point at a fraction of an edge, in output coordinates.
  [[nodiscard]] TRANSECT_RULE Point<double> along(GridEdge edge, double fraction) const {
    if (!positions.given()) return along_even(edge, fraction);
    return part_way(position(start_of(edge)), position(end_of(edge)), fraction);
  }

  /// The same by the geotransform.
  [[nodiscard]] TRANSECT_RULE Point<double> along_even(GridEdge edge, double fraction) const {
    const double down = fraction * static_cast<std::int32_t>(edge & 1);
    return transform((first_column + column_of(start_of(edge))) + (fraction - down),
                     (first_row + row_of(start_of(edge))) + down);
  }

  /// Whether an edge of a refined lattice lies between four samples that are not voids. The field
  /// starts and ends with samples wherever it has a seam.
  [[nodiscard]] TRANSECT_RULE bool is_within_cell(GridEdge edge) const {
    const GridPoint origin = grid_point(first_row, first_column);
    const auto is_corner = [&](GridPoint point) {
      return refinement.is_pixel_corner(row_of(origin + point), column_of(origin + point));
    };
    const GridPoint at = is_corner(start_of(edge)) ? start_of(edge) : end_of(edge);
    if (!is_corner(at) || !refinement.is_inner(row_of(origin + at), column_of(origin + at))) {
      return false;
    }
    return !(
        samples.is_void(samples[at - next_row - 1]) | samples.is_void(samples[at - next_row + 1]) |
        samples.is_void(samples[at + next_row - 1]) | samples.is_void(samples[at + next_row + 1]));
  }

  /// Where a level crosses an edge. NaN if the edge is too crowded for the output coordinates.
  [[nodiscard]] TRANSECT_RULE Point<double> vertex(GridEdge edge, std::int32_t level) const {
    if (refinement.on && is_within_cell(edge)) return {dropped, 0};
    const Value<Sample> a = samples[start_of(edge)];
    const Value<Sample> b = samples[end_of(edge)];
    if (!crowded(a, b)) return along(edge, crossing_fraction(a, b, levels[level]));
    LevelRange crossed = levels_between(search_rank(a), search_rank(b));
    const int before = a < b ? level - crossed.first : crossed.last - 1 - level;
    return along(
        edge, crowded_crossing_fraction(a, b, levels[level], before, crossed.size(), spacing.step));
  }
};

template <template <class> class Of>
using ForAnySample = std::variant<Of<std::uint8_t>, Of<std::int16_t>, Of<std::uint16_t>,
                                  Of<std::int32_t>, Of<float>, Of<double>, Of<Half>>;

using AnySampleGrid = ForAnySample<SampleGrid>;
using AnyRasterField = ForAnySample<RasterField>;

}  // namespace transect::rules
