#pragma once

#include <string>

#include "backend/lattice.hpp"

namespace transect::detail {

struct CellReport {
  std::string fault;  ///< Empty unless a vector is not monotone, or a cell is folded or concave.
  bool mirrored = false;
  bool has_voids = false;
  /// The farthest that rounding can move a vertex, in cells, and a cell in which it can.
  double rounding = 0;
  rules::GridPoint tightest = 0;
};

/// Looks at each cell of a lattice that has positions.
[[nodiscard]] CellReport check_cells(const Workers& workers, const Lattice& lattice);

}  // namespace transect::detail
