#pragma once

#include <algorithm>
#include <cstddef>

namespace transect::cli {

/// How `--memory` is shared out. The quarter that is left covers the program's code, and the copies
/// that an output driver makes of the feature that it is writing.
class MemoryBudget {
 public:
  /// 0 for the default of 1 GiB.
  explicit MemoryBudget(std::size_t bytes) : bytes_(bytes != 0 ? bytes : std::size_t{1} << 30) {}

  [[nodiscard]] std::size_t streaming() const { return bytes_ / 2; }
  [[nodiscard]] std::size_t raster_cache() const { return bytes_ / 8; }
  [[nodiscard]] std::size_t output_index() const { return bytes_ / 8; }

  /// A match takes 40 bytes with its record, and about as much again while a page is put together.
  /// Pages of more than a million are no faster.
  [[nodiscard]] std::size_t page_matches() const {
    return std::clamp<std::size_t>(streaming() / 128, 1, std::size_t{1} << 20);
  }
  /// Of a visibility matrix. The most is about a second's work, so that progress shows.
  [[nodiscard]] std::size_t page_bits() const {
    return std::min(streaming(), std::size_t{1} << 24);
  }
  /// Points whose regions are held at once, allowing 500 vertices each. Every page triangulates the
  /// walls anew, so pages are large.
  [[nodiscard]] std::size_t page_regions() const {
    return std::max<std::size_t>(streaming() / (2 * 500 * 16), 1);
  }

 private:
  std::size_t bytes_;
};

}  // namespace transect::cli
