#include "polygon/batch.hpp"

#include <numeric>

#include "polygon/widest.hpp"

namespace transect::polygon {
namespace {

/// Checks the items from `first` up to `last`.
void check_ranges(std::span<const std::int64_t> offsets, std::size_t first, std::size_t last,
                  std::size_t count, const char* item, const char* parts) {
  for (std::size_t i = first; i < last; ++i) {
    if (offsets[i] >= 0 && offsets[i] <= offsets[i + 1] &&
        std::cmp_less_equal(offsets[i + 1], count)) {
      continue;
    }
    throw InvalidInput(item + (" " + std::to_string(i)) + " has offsets " +
                       std::to_string(offsets[i]) + " to " + std::to_string(offsets[i + 1]) +
                       ", which are no range of the " + std::to_string(count) + " " + parts);
  }
}

void check_item(Path vertices, const char* item, std::size_t number) {
  check_vertices(vertices, [&](std::size_t i) {
    return "vertex " + std::to_string(i) + " of " + item + " " + std::to_string(number);
  });
}

}  // namespace

bool all_in_range(Path points) {
  const auto* values = reinterpret_cast<const double*>(points.data());
  std::int64_t outside = 0;
  with_widest_instructions([&] {
    std::int64_t count = 0;
#pragma GCC unroll 2
    for (std::size_t i = 0; i < 2 * points.size(); ++i)
      count += rules::in_exact_range(values[i]) ? 0 : 1;
    outside = count;
  });
  return outside == 0;
}

void check_offsets(const PolygonView& polygons) {
  const Rings all{polygons.coords, polygons.ring_offsets};
  if (polygons.size() == 0) return;
  // A view may be of a few polygons in a large batch, and then only their rings matter.
  const auto ranges = polygons.polygon_offsets;
  check_ranges(ranges, 0, polygons.size(), all.size(), "polygon", "rings");
  check_ranges(all.offsets, ranges.front(), ranges.back(), all.coords.size(), "ring", "vertices");
}

void check(const PolygonView& polygons) {
  check_offsets(polygons);
  if (all_in_range(rings_of(polygons, 0, polygons.size()).vertices())) return;
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    check_item(rings_of(polygons, i).vertices(), "polygon", i);
  }
}

void check_lines(const Rings& lines) {
  check_ranges(lines.offsets, 0, lines.size(), lines.coords.size(), "line", "vertices");
  for (std::size_t i = 0; i < lines.size(); ++i) check_item(lines[i], "line", i);
}

LinesAsRings::LinesAsRings(const LinesView& lines) : lines_(lines), each_(lines.size() + 1) {
  check_lines({lines.coords, lines.offsets});
  std::iota(each_.begin(), each_.end(), 0);
}

}  // namespace transect::polygon
