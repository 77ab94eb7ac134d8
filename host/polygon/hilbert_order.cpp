#include "polygon/hilbert_order.hpp"

#include <bit>
#include <numeric>

#include "polygon/box_about.hpp"
#include "runtime/bucket_sort.hpp"

namespace transect::polygon {
namespace {

/// The place of a cell on the curve through a grid of 2^bits by 2^bits cells.
std::uint32_t hilbert_place(std::uint32_t x, std::uint32_t y, int bits) {
  std::uint32_t place = 0;
  for (int bit = bits - 1; bit >= 0; --bit) {
    const std::uint32_t right = x >> bit & 1;
    const std::uint32_t upper = y >> bit & 1;
    place = 4 * place + (3 * right ^ upper);
    // The lower quarters are mirrored in one diagonal or the other.
    const std::uint32_t mirror = (x ^ y ^ -right) & (upper - 1);
    x ^= mirror;
    y ^= mirror;
  }
  return place;
}

/// Points that share a cell are sorted again, over their own bounding box.
void sort_along_curve(Path points, std::span<Index> numbers, int rounds) {
  constexpr std::size_t few = 4;
  if (numbers.size() <= few || rounds == 0) return;
  const Box box = box_about(numbers, [&](Index i) { return points[i]; });
  const double side = std::max(box.x1 - box.x0, box.y1 - box.y0);
  if (side == 0) return;
  const int bits = (static_cast<int>(std::bit_width(numbers.size())) + 1) / 2;
  const double scale = ((1 << bits) - 0.5) / side;
  struct Placed {
    std::uint32_t place;
    Index number;
  };
  Array<Placed> given;
  for (const Index i : numbers) {
    given.push_back(
        {hilbert_place(static_cast<std::uint32_t>((points[i].x - box.x0) * scale),
                       static_cast<std::uint32_t>((points[i].y - box.y0) * scale), bits),
         i});
  }
  Array<Placed> sorted;
  sorted.resize(given.size());
  Array<Index> ends(std::size_t{1} << 2 * bits, 0);
  distribute([&](std::size_t i) { return given[i]; }, [](const Placed& item) { return item.place; },
             ends, std::span(sorted));
  std::ranges::transform(sorted, numbers.begin(), &Placed::number);
  for (std::size_t first = 0; first < numbers.size(); first = ends[sorted[first].place]) {
    sort_along_curve(points, numbers.first(ends[sorted[first].place]).subspan(first), rounds - 1);
  }
}

}  // namespace

Array<Index> hilbert_order(Path points) {
  constexpr int rounds = 8;  // Bounds the time for points at ever smaller distances.
  Array<Index> numbers;
  numbers.resize(points.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  sort_along_curve(points, numbers, rounds);
  return numbers;
}

}  // namespace transect::polygon
