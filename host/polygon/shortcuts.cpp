#include "polygon/shortcuts.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "polygon/corridor.hpp"
#include "polygon/douglas_peucker.hpp"
#include "polygon/point_tree.hpp"

namespace transect::polygon {
namespace {

/// Each vertex that is put back can obstruct another shortcut. After this many such rounds, every
/// vertex of other stretches counts as an obstacle, kept or not, which ends the chain.
constexpr int rounds_before_caution = 24;

bool obstructed(Path points, const Shortcut& shortcut, std::span<const PointTree> obstacles) {
  // Each test reads the whole stretch. Keeping a vertex more is cheaper than many long tests.
  constexpr std::size_t most_work = std::size_t{1} << 12;
  constexpr std::size_t free_tests = 32;
  const Path stretch = points.subspan(shortcut.first, shortcut.last - shortcut.first + 1);
  const Corridor corridor(stretch);
  std::size_t tests = 0;
  const auto obstructs = [&](const NumberedPoint& entry) {
    const Vertex& p = entry.point;
    const auto place = static_cast<std::size_t>(entry.number);
    if (!corridor.may_hold(p) || p == stretch.front() || p == stretch.back() ||
        (shortcut.first < place && place < shortcut.last)) {
      return false;
    }
    ++tests;
    if (tests > free_tests && tests * stretch.size() > most_work) return true;
    const Enclosure found = enclosure(stretch, p);
    return found.on_ring || found.winding != 0;
  };
  return std::ranges::any_of(obstacles, [&](const PointTree& tree) {
    return tree.any_of([&](const Box& box) { return corridor.may_meet(box); }, obstructs);
  });
}

/// Calls `divide(douglas_peucker, i, parts)` for i up to `count`, and returns all parts in order.
template <class Divide>
Array<Shortcut> divide_each(const Workers& workers, Arcs& arcs, double tolerance, std::size_t count,
                            const Divide& divide) {
  constexpr std::size_t grain = 128;
  std::vector<Array<Shortcut>> parts(count / grain + 1);
  workers.for_ranges(count, grain, [&](std::size_t first, std::size_t last) {
    DouglasPeucker divider(arcs.points, arcs.kept, tolerance);
    for (std::size_t i = first; i < last; ++i) divide(divider, i, parts[first / grain]);
  });
  for (const Array<Shortcut>& more : std::span(parts).subspan(1)) parts[0].append(more);
  return std::move(parts[0]);
}

}  // namespace

void choose_shortcuts(const Workers& workers, Arcs& arcs, double tolerance) {
  Array<Shortcut> fresh = divide_each(
      workers, arcs, tolerance, arcs.arcs.size(), [&](auto& divider, std::size_t i, auto& parts) {
        const Arcs::Arc& arc = arcs.arcs[i];
        for (std::size_t first = arc.first, last = first + 1; last <= arc.last; ++last) {
          if (arcs.kept[last] != 0)
            divider.divide({std::exchange(first, last), last}, arc.forced, parts);
        }
      });
  std::vector<PointTree> obstacles;  // One tree for the vertices of each round.
  Array<Shortcut> cleared;           // Against all trees but the latest.
  Array<Shortcut> divided{{std::size_t{0} - 1, arcs.points.size()}};
  for (int round = 0; !divided.empty() && !(fresh.empty() && cleared.empty()); ++round) {
    if (round <= rounds_before_caution) {
      const bool cautious = round == rounds_before_caution;
      if (cautious) divided.assign(1, {std::size_t{0} - 1, arcs.points.size()});
      Array<NumberedPoint> entries;
      for (const Shortcut& stretch : divided) {
        for (std::size_t i = stretch.first + 1; i < stretch.last; ++i) {
          if (cautious || arcs.kept[i] != 0)
            entries.push_back({arcs.points[i], static_cast<Index>(i)});
        }
      }
      obstacles.emplace_back(std::move(entries), &workers);
    } else {
      cleared.clear();
    }
    const std::size_t old = cleared.size();
    cleared.append(fresh);
    Array<std::uint8_t> blocked(cleared.size(), 0);
    fresh = divide_each(
        workers, arcs, tolerance, cleared.size(), [&](auto& divider, std::size_t i, auto& parts) {
          const auto trees = std::span(obstacles).last(i < old ? 1 : obstacles.size());
          blocked[i] = obstructed(arcs.points, cleared[i], trees);
          if (blocked[i] != 0) divider.divide(cleared[i], 1, parts);
        });
    divided.clear();
    std::size_t still_clear = 0;
    for (std::size_t i = 0; i < cleared.size(); ++i) {
      if (blocked[i] != 0) {
        divided.push_back(cleared[i]);
      } else {
        cleared[still_clear++] = cleared[i];
      }
    }
    cleared.resize(still_clear);
  }
}

}  // namespace transect::polygon
