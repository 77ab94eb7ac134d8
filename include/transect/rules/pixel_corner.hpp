#pragma once

#include <variant>

#include "transect/rules/raster_field.hpp"

// The outlines of a label image run along its pixels' edges. Corner [r, c] is the top left one of
// pixel [r, c]. An outline keeps its region on the left when rows count upwards; where it could
// turn either way, it turns left, which keeps apart two pixels that meet only at that corner. If
// they prove to be on one ring, that ring is split there.
namespace transect::rules {

/// Each is a left turn from the one before. South is down the rows.
enum Heading : std::uint8_t { east, south, west, north };

/// A corner, and the outlines that pass it. Ordered row by row.
class PixelCorner {
 public:
  PixelCorner() = default;
  TRANSECT_RULE PixelCorner(GridPoint point, unsigned edges, unsigned exits)
      : bits_(static_cast<std::uint64_t>(row_of(point)) << 36 |
              static_cast<std::uint64_t>(column_of(point)) << 8 | exits << 4 | edges) {}

  [[nodiscard]] TRANSECT_RULE std::int32_t row() const {
    return static_cast<std::int32_t>(bits_ >> 36);
  }
  [[nodiscard]] TRANSECT_RULE std::int32_t column() const {
    return static_cast<std::int32_t>(bits_ >> 8 & 0xfffffff);
  }
  [[nodiscard]] TRANSECT_RULE GridPoint point() const { return grid_point(row(), column()); }
  /// A bit for each heading in which an edge between two labels leaves.
  [[nodiscard]] TRANSECT_RULE unsigned edges() const { return bits_ & 15; }
  /// Those of them that have a region on their left.
  [[nodiscard]] TRANSECT_RULE unsigned exits() const { return bits_ >> 4 & 15; }

  /// Whether an outline turns or branches here.
  [[nodiscard]] TRANSECT_RULE bool is_vertex() const {
    return ((edges() & 5) != 0) & ((edges() & 10) != 0);
  }

  /// The heading in which an outline leaves, given the one in which it came.
  [[nodiscard]] TRANSECT_RULE unsigned turn(unsigned heading) const {
    // By the edges ahead and to the left: three left turns without either, then none, one and one.
    const unsigned ahead = (edges() | edges() << 4) >> heading;
    return (heading + (0x53U >> 2 * (ahead % 4))) % 4;
  }

 private:
  std::uint64_t bits_;
};

/// The pixels of an image or a stack, in the memory of the back end that reads them.
template <class Sample>
struct LabelGrid {
  using Label = std::conditional_t<std::is_integral_v<Sample>, Sample, Value<Sample>>;

  const Sample* data;
  std::int32_t rows;  ///< Of each image.
  std::int32_t columns;
  std::int32_t count;  ///< Of images.
  std::int64_t row_stride;
  bool has_nodata;
  Label nodata;  ///< NaN if floating-point labels have none.

  [[nodiscard]] TRANSECT_RULE const Sample* row(std::int64_t r) const {
    return data + r * row_stride;
  }
  [[nodiscard]] TRANSECT_RULE LabelGrid image(std::int64_t number) const {
    return {row(number * rows), rows, columns, 1, row_stride, has_nodata, nodata};
  }

  /// All voids read alike.
  [[nodiscard]] TRANSECT_RULE Label read(Sample sample) const {
    const auto label = static_cast<Label>(sample);
    if constexpr (std::is_integral_v<Sample>) {
      return label;
    } else {
      return (std::fabs(label) <= largest<Label>)&(label != nodata) ? label : endless<Label>;
    }
  }
  [[nodiscard]] TRANSECT_RULE bool is_void(Label label) const {
    if constexpr (std::is_integral_v<Sample>) {
      return has_nodata & (label == nodata);
    } else {
      return label == endless<Label>;
    }
  }

  /// A corner whose four pixels are all in the image.
  [[nodiscard]] TRANSECT_RULE PixelCorner inner_corner(std::int32_t y, std::int32_t x) const {
    const Sample* below = row(y) + x;
    const Label a = read(below[-row_stride - 1]);
    const Label b = read(below[-row_stride]);
    const Label c = read(below[-1]);
    const Label d = read(below[0]);
    const unsigned edges = edges_between(a, b, c, d);
    const unsigned voids = by_heading(is_void(d), is_void(c), is_void(a), is_void(b));
    return {grid_point(y, x), edges, edges & ~voids};
  }

  /// Any corner of a single image, around which lie voids.
  [[nodiscard]] TRANSECT_RULE PixelCorner corner(std::int32_t y, std::int32_t x) const {
    const auto pixel = [&](std::int32_t r, std::int32_t c) {
      return read(row(clamped(r, 0, rows - 1))[clamped(c, 0, columns - 1)]);
    };
    const Label a = pixel(y - 1, x - 1);
    const Label b = pixel(y - 1, x);
    const Label c = pixel(y, x - 1);
    const Label d = pixel(y, x);
    const unsigned voids =
        by_heading(is_void(d) | (y == rows) | (x == columns), is_void(c) | (y == rows) | (x == 0),
                   is_void(a) | (y == 0) | (x == 0), is_void(b) | (y == 0) | (x == columns));
    const unsigned voids_on_right = (voids << 1 | voids >> 3) & 15;
    const unsigned edges =
        (edges_between(a, b, c, d) | voids | voids_on_right) & ~(voids & voids_on_right);
    return {grid_point(y, x), edges, edges & ~voids};
  }

  /// The row of corners at which the labels above a pixel stop being its own.
  [[nodiscard]] TRANSECT_RULE std::int32_t top_of(std::int32_t y, std::int32_t x) const {
    const Label own = read(row(y)[x]);
    while (y > 0 && read(row(y - 1)[x]) == own) --y;
    return y;
  }

  /// Returns false for a label that is not a whole number.
  TRANSECT_RULE bool label_at(std::int32_t y, std::int32_t x, std::int64_t& whole) const {
    const Label label = read(row(y)[x]);
    if constexpr (std::is_integral_v<Sample>) {
      whole = label;  // NOLINT(bugprone-signed-char-misuse): int8 labels are numbers.
      return true;
    } else {
      whole = std::fabs(label) < 0x1p63 ? static_cast<std::int64_t>(label) : 0;
      return static_cast<Label>(whole) == label;
    }
  }

 private:
  static TRANSECT_RULE unsigned by_heading(bool e, bool s, bool w, bool n) {
    return (e ? 1U : 0U) | (s ? 2U : 0U) | (w ? 4U : 0U) | (n ? 8U : 0U);
  }
  /// Of four pixels, row by row.
  static TRANSECT_RULE unsigned edges_between(Label a, Label b, Label c, Label d) {
    return by_heading(b != d, c != d, a != c, a != b);
  }
};

using AnyLabelGrid =
    std::variant<LabelGrid<std::uint8_t>, LabelGrid<std::int8_t>, LabelGrid<std::uint16_t>,
                 LabelGrid<std::int16_t>, LabelGrid<std::uint32_t>, LabelGrid<std::int32_t>,
                 LabelGrid<std::int64_t>, LabelGrid<Half>, LabelGrid<float>, LabelGrid<double>>;

/// From rings of corners to output coordinates.
struct CornerPlacement {
  GeoTransform transform;
  bool mirrored;

  TRANSECT_RULE Point<double> operator()(std::int32_t row, std::int32_t column) const {
    return transform(column - 0.5, row - 0.5);
  }
  /// Where a vertex other than the first goes, in a ring of so many edges.
  [[nodiscard]] TRANSECT_RULE std::size_t place(std::size_t vertex, std::size_t edges) const {
    return mirrored ? edges - vertex : vertex;
  }
};

}  // namespace transect::rules
