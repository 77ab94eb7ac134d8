#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <vector>

#include "transect/segments.hpp"

namespace transect::test {

/// Batch sizes on both sides of every likely vector width, block and task size.
inline std::vector<std::size_t> sizes_around_block_edges() {
  std::vector<std::size_t> sizes{0, 1, 2};
  for (std::size_t edge = 4; edge <= 16384; edge *= 2) {
    sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  }
  return sizes;
}

/// Where x0, y0, x1 and y1 lie within an item's stride.
struct Layout {
  std::ptrdiff_t stride;
  std::array<std::ptrdiff_t, 4> places;
};

/// Detour's xyz vertices, a shuffled record, and two that run backwards.
inline constexpr std::array<Layout, 4> layouts{
    {{6, {0, 2, 3, 5}}, {4, {3, 1, 0, 2}}, {-4, {0, 1, 2, 3}}, {-7, {1, 6, 2, 4}}}};

/// A copy of some segments in another layout, with NaN in the gaps.
template <class T>
class StridedCopy {
 public:
  StridedCopy(const std::vector<Segment<T>>& segments, const Layout& layout)
      : values_(segments.size() * std::abs(layout.stride), std::numeric_limits<T>::quiet_NaN()),
        size_(segments.size()) {
    T* const first = values_.data() + (layout.stride < 0 ? std::ssize(values_) + layout.stride : 0);
    const auto [x0, y0, x1, y1] = layout.places;
    columns_ = {first + x0, first + y0, first + x1, first + y1, layout.stride};
    for (std::ptrdiff_t i = 0; i < std::ssize(segments); ++i) {
      T* const item = first + i * layout.stride;
      item[x0] = segments[i].start.x;
      item[y0] = segments[i].start.y;
      item[x1] = segments[i].end.x;
      item[y1] = segments[i].end.y;
    }
  }

  [[nodiscard]] Segments<T> view() const { return {columns_, size_}; }

 private:
  std::vector<T> values_;
  SegmentColumns<T> columns_;
  std::size_t size_;
};

/// One segment, `count` times over, through a stride of zero.
template <class T>
Segments<T> repeated(const Segment<T>& segment, std::size_t count) {
  return {{&segment.start.x, &segment.start.y, &segment.end.x, &segment.end.y, 0}, count};
}

}  // namespace transect::test
