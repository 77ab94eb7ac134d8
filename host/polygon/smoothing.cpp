// A rounded corner gives up the area between its edges and a convex curve. A straight edge that
// enters that area must end in it, so if it holds no vertex, it holds nothing, and the areas of two
// corners cannot overlap. Each corner is therefore sized alone, against the vertices as they were.
// New vertices are rounded off their edges, so nothing moves where a vertex nearly touches an edge.
#include "polygon/smoothing.hpp"

#include <atomic>
#include <tuple>
#include <vector>

#include "polygon/corridor.hpp"
#include "polygon/point_tree.hpp"
#include "polygon/round_corner.hpp"
#include "polygon/shortcuts.hpp"
#include "transect/rules/distance.hpp"

namespace transect::polygon {
namespace {

/// Needless vertices beside a corner would leave it no room, so this share of the tolerance is
/// spent on dropping them first.
constexpr double thinning_share = 1.0 / 256;

/// Each mark above `full_size` makes a corner smaller, by half for every four.
enum CornerMark : std::uint8_t { dropped, unmoved, full_size, smallest_size = 255 };

double scale_of_mark(int mark) {
  constexpr std::array steps{1.0, 0.84, 0.71, 0.59};
  return steps[(mark - full_size) % 4] /
         static_cast<double>(std::uint64_t{1} << (mark - full_size) / 4);
}

RoundCorner corner_within(const Vertex& before, const Vertex& apex, const Vertex& after,
                          double tolerance) {
  return {before, apex, after, tolerance * (1 - thinning_share)};
}

class CornerSizer {
 public:
  CornerSizer(const Workers& workers, Arcs& arcs, double tolerance)
      : workers_(workers),
        arcs_(arcs),
        tolerance_(tolerance),
        links_(arcs.points.size(), {}),
        frozen_(arcs.points.size(), 0),
        tree_(link_kept_points(), &workers) {}

  /// Turns `arcs.kept` into marks.
  void run() {
    for_each_entry([&](Index i) {
      if (links_[i].after != none) freeze_near_touches(i, links_[i].after);
    });
    workers_.for_ranges(arcs_.edges.size(), grain, [&](std::size_t i, std::size_t last) {
      for (; i < last; ++i) freeze_near_touches(arcs_.edges[i].low, arcs_.edges[i].high);
    });
    for_each_entry([&](Index i) { arcs_.kept[i] = mark_of(i); });
    for (const Arcs::Arc& arc : arcs_.arcs) {
      if (arc.is_free_ring) arcs_.kept[arc.last] = arcs_.kept[arc.first];
    }
  }

 private:
  static constexpr std::size_t grain = 1024;

  /// The kept points beside one, within its arc.
  struct Links {
    Index before = none;
    Index after = none;
  };

  Array<NumberedPoint> link_kept_points() {
    for (const Arcs::Arc& arc : arcs_.arcs) {
      auto before = static_cast<Index>(arc.first);
      for (std::size_t i = arc.first + 1; i <= arc.last; ++i) {
        if (arcs_.kept[i] == 0) continue;
        const auto point = static_cast<Index>(arc.is_free_ring && i == arc.last ? arc.first : i);
        links_[before].after = point;
        links_[point].before = std::exchange(before, point);
      }
    }
    Array<NumberedPoint> entries;
    for (Index i = 0; i < std::ssize(arcs_.points); ++i) {
      if (arcs_.kept[i] != 0) entries.push_back({arcs_.points[i], i});
    }
    return entries;
  }

  /// In the tree's order, so that one search finds the nodes of the last in the cache.
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    workers_.for_ranges(tree_.entries().size(), grain, [&](std::size_t i, std::size_t last) {
      for (; i < last; ++i) visit(tree_.entries()[i].number);
    });
  }

  void freeze_near_touches(Index from, Index to) {
    const std::array ends{arcs_.points[from], arcs_.points[to]};
    const double margin = rounding_margin(ends);
    const Corridor corridor(ends, 2 * margin);
    const auto freeze = [&](const NumberedPoint& entry) {
      const auto [p, i] = entry;
      if (corridor.may_hold(p) && !(p == ends[0]) && !(p == ends[1]) &&
          rules::within_distance(Segment<double>{ends[0], ends[1]}, p, margin)) {
        for (const Index near : {from, to, i, links_[i].before, links_[i].after}) {
          if (near != none) std::atomic_ref(frozen_[near]).store(1, std::memory_order_relaxed);
        }
      }
      return false;
    };
    std::ignore = tree_.any_of([&](const Box& box) { return corridor.may_meet(box); }, freeze);
  }

  [[nodiscard]] std::uint8_t mark_of(Index i) const {
    // A curve goes at most this share of the way to a vertex.
    constexpr double clearance = 0.8;
    const auto [before, after] = links_[i];
    if (before == none || after == none || frozen_[i] != 0) return unmoved;
    const Vertex apex = arcs_.points[i];
    const RoundCorner full =
        corner_within(arcs_.points[before], apex, arcs_.points[after], tolerance_);
    if (!full.is_sharp()) return unmoved;

    int mark = full_size;
    RoundCorner corner = full;
    const auto search_area = [&] {
      RoundCorner wider = corner;
      wider.shrink(1 / clearance);
      const std::array<Vertex, 3> triangle = wider.triangle();
      return Corridor(triangle, rounding_margin(triangle));
    };
    Corridor corridor = search_area();
    const auto leaves_no_room = [&](const NumberedPoint& entry) {
      if (!corridor.may_hold(entry.point) || entry.point == apex) return false;
      const double room = clearance * full.scale_to_reach(entry.point);
      if (room >= scale_of_mark(mark)) return false;
      while (mark < smallest_size && room < scale_of_mark(mark)) ++mark;
      corner = full;
      corner.shrink(scale_of_mark(mark));
      corridor = search_area();
      return mark == smallest_size;
    };
    if (tree_.any_of([&](const Box& box) { return corridor.may_meet(box); }, leaves_no_room) ||
        !corner.survives_rounding()) {
      return unmoved;
    }
    return static_cast<std::uint8_t>(mark);
  }

  const Workers& workers_;
  Arcs& arcs_;
  double tolerance_;
  Array<Links> links_;
  Array<std::uint8_t> frozen_;
  PointTree tree_;
};

/// Writes paths with their marked corners rounded.
struct RoundedPaths {
  RingList list;
  Array<Vertex> zm;

  /// `places` are those of the path's kept vertices in `points`, `marks` and `values`.
  void add(Path points, std::span<const std::uint8_t> marks, Path values,
           std::span<const std::size_t> places, double tolerance) {
    std::array<RoundCorner::Shares, RoundCorner::most_vertices> room{};
    for (std::size_t k = 0; k < places.size(); ++k) {
      const std::size_t i = places[k];
      if (marks[i] == unmoved) {
        list.coords.push_back(points[i]);
        if (!values.empty()) zm.push_back(values[i]);
        continue;
      }
      const std::size_t before = places[(k > 0 ? k : places.size()) - 1];
      const std::size_t after = places[k + 1 < places.size() ? k + 1 : 0];
      RoundCorner corner = corner_within(points[before], points[i], points[after], tolerance);
      corner.shrink(scale_of_mark(marks[i]));
      for (const RoundCorner::Shares& shares : corner.draw(room)) {
        list.coords.push_back(corner.at(shares));
        if (values.empty()) continue;
        const Lanes own = lanes_of(values[i]);
        const Lanes blend = own + (shares.before * (lanes_of(values[before]) - own) +
                                   shares.after * (lanes_of(values[after]) - own));
        zm.push_back({blend[0], blend[1]});
      }
    }
  }

  /// Repeats a vertex that has been written.
  void repeat(std::size_t place) {
    list.coords.push_back(list.coords[place]);
    if (!zm.empty()) zm.push_back(zm[place]);
  }
};

}  // namespace

void mark_corners(const Workers& workers, const Paths& paths, double tolerance,
                  std::span<std::uint8_t> marks) {
  Array<std::size_t> loose;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] != loose_pin) continue;
    loose.push_back(i);
    marks[i] = 0;
  }
  Arcs arcs = find_arcs(workers, paths, marks);
  for (const std::size_t i : loose) arcs.kept[arcs.place_of[i]] = 1;
  choose_shortcuts(workers, arcs, rules::flushed(tolerance * thinning_share));
  for (std::uint8_t& kept : arcs.kept) kept = kept != 0 ? unmoved : dropped;
  CornerSizer(workers, arcs, tolerance).run();
  std::ranges::transform(arcs.place_of, marks.begin(), [&](Index i) { return arcs.kept[i]; });
}

MeasuredLines rounded_paths(const Workers& workers, const Paths& paths, double tolerance,
                            std::span<const std::uint8_t> marks, Path zm) {
  const std::size_t grain = 1 + paths.size() / (8 * static_cast<std::size_t>(workers.threads()));
  std::vector<RoundedPaths> parts(paths.size() / grain + 1);
  workers.for_ranges(paths.size(), grain, [&](std::size_t first, std::size_t last) {
    RoundedPaths& out = parts[first / grain];
    Array<std::size_t> places;
    for (std::size_t path = first; path < last; ++path) {
      const Path points = paths[path];
      const auto own_marks = marks.subspan(paths.start_of(path), points.size());
      const Path values = zm.empty() ? zm : zm.subspan(paths.offsets[path], points.size());
      places.clear();
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (own_marks[i] != dropped && (places.empty() || !(points[places.back()] == points[i]))) {
          places.push_back(i);
        }
      }
      // A ring whose first vertex stays keeps its last one too, which may have another measure.
      if (paths.is_ring(path) && places.size() > 1 && points[places.back()] == points[places[0]] &&
          own_marks[places[0]] != unmoved) {
        places.pop_back();
      }
      const std::size_t start = out.list.coords.size();
      out.add(points, own_marks, values, places, tolerance);
      if (!places.empty()) {
        if (paths.is_ring(path) && !(out.list.coords.back() == out.list.coords[start])) {
          out.repeat(start);
        }
        while (out.list.coords.size() < start + paths.fewest_coordinates()) out.repeat(start);
      }
      out.list.end_ring();
    }
  });

  std::size_t total = 0;
  for (const RoundedPaths& part : parts) total += part.list.coords.size();
  MeasuredLines all{{Buffer<Vertex>(total), Buffer<std::int64_t>(paths.size() + 1)},
                    Buffer<Vertex>(zm.empty() ? 0 : total)};
  std::int64_t* end = all.offsets.data();
  *end = 0;
  for (const RoundedPaths& part : parts) {
    const std::int64_t start = *end;
    std::ranges::copy(part.list.coords, all.coords.data() + start);
    if (!zm.empty()) std::ranges::copy(part.zm, all.zm.data() + start);
    for (const std::int64_t offset : std::span(part.list.offsets).subspan(1)) {
      *++end = start + offset;
    }
  }
  return all;
}

}  // namespace transect::polygon
