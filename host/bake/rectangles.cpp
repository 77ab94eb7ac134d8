#include "bake/rectangles.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace transect::sprite {

std::vector<Piece> rectangles_of(const polygon::Rings& rings) {
  std::vector<std::array<double, 3>> level_edges;  // As y, left, right.
  for (std::size_t r = 0; r < rings.size(); ++r) {
    for (std::size_t i = 1; i < rings[r].size(); ++i) {
      const polygon::Vertex& a = rings[r][i - 1];
      const polygon::Vertex& b = rings[r][i];
      if (a.x == b.x) continue;
      if (a.y != b.y) return {};
      level_edges.push_back({a.y, std::min(a.x, b.x), std::max(a.x, b.x)});
    }
  }
  std::ranges::sort(level_edges);

  // Each edge ends the open rectangles that it meets, and opens what they and it cover only once.
  std::map<double, polygon::Vertex> first_corner_by_right;
  std::vector<Piece> pieces;
  std::vector<double> sides;
  for (const auto& [y, left, right] : level_edges) {
    sides = {left, right};
    for (auto open = first_corner_by_right.lower_bound(left);
         open != first_corner_by_right.end() && open->second.x <= right;
         open = first_corner_by_right.erase(open)) {
      const auto& [end, first] = *open;
      if (first.y < y) pieces.push_back({first, {end, first.y}, {end, y}, {first.x, y}});
      for (const double side : {first.x, end}) {
        if (std::erase(sides, side) == 0) sides.push_back(side);
      }
    }
    std::ranges::sort(sides);
    for (std::size_t i = 0; i < sides.size(); i += 2)
      first_corner_by_right[sides[i + 1]] = {sides[i], y};
  }
  return pieces;
}

}  // namespace transect::sprite
