#pragma once

#include <memory>
#include <span>
#include <string>

#include "backend/refusals.hpp"
#include "runtime/workers.hpp"
#include "transect/raster.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::detail {

/// Where a window lies in a larger raster, or in a larger lattice.
struct Seams {
  std::int32_t first_row = 0;
  bool goes_on = false;
  std::int32_t first_column = 0;
  bool goes_on_right = false;
};

/// All that is known of a lattice apart from its positions.
struct LatticeShape {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  GeoTransform transform{};  ///< Unless there are positions.
  rules::Refinement refinement{};
  bool wraps = false;      ///< Its last column is a copy of the raster's first.
  bool has_voids = false;  ///< Among its positions.
  bool mirrored = false;
  double step = 0;  ///< As in `rules::Spacing`.

  [[nodiscard]] bool has_cells() const { return rows > 1 && columns > 1; }
  /// Whether its values are other than the raster's samples.
  [[nodiscard]] bool resamples() const { return refinement.on || wraps || has_voids; }
  /// A null pointer of its values' type.
  [[nodiscard]] Samples value_type(const Samples& raster) const;
  /// The place in the lattice of a window of the raster.
  [[nodiscard]] Seams seams_of(Seams window) const;
  [[nodiscard]] std::string place_of(std::int64_t row, std::int64_t column) const {
    return place_text(row, column, refinement);
  }
};

/// The grid that a raster is contoured on, as rules/lattice.hpp describes it. Its cells are convex
/// and all turn the same way, with room to spare for float64's rounding.
struct Lattice : LatticeShape {
  /// In host memory. Either is a vector, or both are packed row by row.
  rules::Positions positions{};
  std::span<const double> x_values{};
  std::span<const double> y_values{};
  std::shared_ptr<const void> storage{};  ///< Of those, unless they are the caller's.

  /// For a window of the raster that has so many rows and columns in each of its panes.
  [[nodiscard]] rules::Resampling resampling(std::int64_t window_rows, std::int64_t window_columns,
                                             Seams window, std::int32_t panes = 1) const;
};

/// Throws `InvalidInput` for a geotransform under which float64 cannot keep the contract.
[[nodiscard]] Lattice even_lattice(std::int64_t rows, std::int64_t columns,
                                   const GeoTransform& transform, bool extend = false);

/// The same for any grid. It names the place of a cell that is folded, concave or too small, but
/// does not look at the outline.
[[nodiscard]] Lattice lattice_of(const Workers& workers, std::int64_t rows, std::int64_t columns,
                                 const GeoTransform& transform, const GridLayout& grid);

}  // namespace transect::detail
