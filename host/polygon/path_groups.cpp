#include "polygon/path_groups.hpp"

#include <algorithm>

#include "polygon/box_about.hpp"
#include "polygon/sweep_sort.hpp"
#include "runtime/disjoint_sets.hpp"

namespace transect::polygon {
namespace {

/// Lays the boxes from the bottom up into columns that each know their highest box so far. With
/// columns a quarter as wide as the mean box, that takes linear time and unites few that are apart.
DisjointSets unite_where_boxes_meet(const Rings& paths) {
  Array<Vertex> lower_left;
  Array<NumberedPoint> upper_right;
  double widths = 0;
  for (Index i = 0; i < std::ssize(paths); ++i) {
    if (paths[i].empty()) continue;
    const Box box = box_about(paths[i]);
    lower_left.push_back({box.x0, box.y0});
    upper_right.push_back({{box.x1, box.y1}, i});
    widths += box.x1 - box.x0;
  }
  const double west = box_about(lower_left).x0;
  const double east = box_about(upper_right, &NumberedPoint::point).x1;
  const double room = std::max(widths, east - west);
  const double scale = room > 0 ? 4 * static_cast<double>(lower_left.size()) / room : 0;
  const auto column_of = [&](double x) { return static_cast<std::size_t>((x - west) * scale); };

  struct Roof {
    double y = -rules::endless<double>;
    Index path = none;
  };
  Array<Roof> roofs(column_of(east) + 1, {});
  DisjointSets sets(paths.size());
  SweepSorter sorter;
  for (const auto& [low, place] : sorter.sort(lower_left)) {
    const auto [high, path] = upper_right[place];
    for (std::size_t column = column_of(low.x); column <= column_of(high.x); ++column) {
      Roof& roof = roofs[column];
      if (roof.y >= low.y) sets.unite(roof.path, path);
      roof = {std::max(roof.y, high.y), path};
    }
  }
  return sets;
}

}  // namespace

PathGroups group_paths(const Rings& paths) {
  constexpr std::size_t small = 64;  // Vertices that cost as much as starting on a group does.
  DisjointSets sets = unite_where_boxes_meet(paths);
  const auto count = static_cast<Index>(paths.size());
  Array<Index> vertices(count, 0);
  for (Index i = 0; i < count; ++i) vertices[sets.leader(i)] += static_cast<Index>(paths[i].size());

  PathGroups found;
  found.groups.push_back({});
  found.next.resize(count);
  Array<Index> group_of(count, none);
  for (Index i = 0; i < count; ++i) {
    if (std::cmp_not_equal(sets.leader(i), i)) continue;
    if (found.groups.back().vertices >= small) found.groups.push_back({});
    found.groups.back().vertices += vertices[i];
    group_of[i] = static_cast<Index>(found.groups.size() - 1);
  }
  for (Index i = count - 1; i >= 0; --i) {
    found.next[i] = std::exchange(found.groups[group_of[sets.leader(i)]].first, i);
  }
  const std::size_t large = paths.vertices().size() / 256;
  const auto rest = std::ranges::partition(
      found.groups, [&](const auto& group) { return group.vertices > large; });
  std::ranges::sort(found.groups.begin(), rest.begin(), std::greater(),
                    &PathGroups::Group::vertices);
  return found;
}

}  // namespace transect::polygon
