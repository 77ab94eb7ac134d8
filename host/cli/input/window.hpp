#pragma once

#include <cstddef>

namespace transect::cli {

/// A rectangle of a raster's samples. In memory, its rows lie one after another.
struct Window {
  int column;
  int row;
  int columns;
  int rows;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(columns) * rows; }
};

/// The tile or strip that a file decodes as a whole.
struct BlockSize {
  int columns = 1;
  int rows = 1;
};

}  // namespace transect::cli
