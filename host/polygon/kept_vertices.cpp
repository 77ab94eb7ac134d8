#include "polygon/kept_vertices.hpp"

#include <atomic>
#include <map>

#include "polygon/douglas_peucker.hpp"
#include "polygon/path_groups.hpp"
#include "polygon/plane_graph.hpp"
#include "polygon/shortcuts.hpp"
#include "transect/error.hpp"

namespace transect::polygon {
namespace {

/// Calls `work(paths, marks)` on a copy of each group, and puts the marks back.
template <class Work>
void for_each_group(const Workers& workers, const Paths& paths, const PathGroups& found,
                    std::span<std::uint8_t> kept, const Work& work) {
  const auto marks_of = [&](Index path) {
    return kept.subspan(paths.start_of(path), paths[path].size());
  };
  std::atomic<std::size_t> taken = 0;  // In order, so that no large group starts late.
  workers.for_each(found.groups.size(), [&](std::size_t) {
    const auto [first, vertices] = found.groups[taken++];
    RingList members;
    Array<std::uint8_t> marks;
    members.coords.reserve(vertices);
    marks.reserve(vertices);
    for (Index i = first; i != none; i = found.next[i]) {
      members.coords.append(paths[i]);
      members.end_ring();
      marks.append(marks_of(i));
    }
    work(Paths{members.rings(), paths.all_rings}, marks);
    const std::uint8_t* mark = marks.data();
    for (Index i = first; i != none; i = found.next[i]) {
      std::copy_n(std::exchange(mark, mark + paths[i].size()), paths[i].size(),
                  marks_of(i).begin());
    }
  });
}

PathGroups group_by_number(const Paths& paths, std::span<const std::int64_t> map) {
  check_graph_size(paths.size());
  PathGroups found;
  found.next.resize(paths.size());
  std::map<std::int64_t, PathGroups::Group> groups;
  for (auto i = static_cast<Index>(paths.size()); i-- > 0;) {
    PathGroups::Group& group = groups[map[i]];
    found.next[i] = std::exchange(group.first, i);
    group.vertices += paths[i].size();
  }
  for (const auto& [number, group] : groups) {
    if (group.vertices > 0) found.groups.push_back(group);
  }
  return found;
}

}  // namespace

double checked_tolerance(double tolerance) {
  if (!(tolerance >= 0)) throw InvalidInput("the tolerance must be a number, and not negative");
  return rules::flushed(std::min(tolerance, rules::longest_distance));
}

void keep_plainly(const Workers& workers, const Paths& paths, double tolerance,
                  std::span<std::uint8_t> kept) {
  workers.for_ranges(paths.size(), 16, [&](std::size_t first_path, std::size_t last_path) {
    Array<Vertex> points;
    Array<std::uint8_t> marks;
    Array<Shortcut> unused;
    for (std::size_t i = first_path; i < last_path; ++i) {
      if (paths[i].empty()) continue;
      const auto own = kept.subspan(paths.start_of(i), paths[i].size());
      points.clear();
      points.append(paths[i]);
      if (paths.is_ring(i) && !(points.back() == points[0])) points.push_back(points[0]);
      marks.clear();
      marks.append(own);
      marks.resize(points.size(), 0);
      marks.front() = marks.back() = 1;
      int missing = paths.is_ring(i) ? 4 : 0;
      for (const std::uint8_t mark : marks) missing -= missing > 0 && mark != 0 ? 1 : 0;

      DouglasPeucker divider(points, marks, tolerance);
      for (std::size_t first = 0, last = 1; last < points.size(); ++last) {
        if (marks[last] == 0) continue;
        divider.divide({std::exchange(first, last), last}, missing, unused);
        unused.clear();
      }
      std::copy_n(marks.begin(), own.size(), own.begin());
    }
  });
}

void keep_together(const Workers& workers, const Paths& paths, double tolerance,
                   std::span<std::uint8_t> kept) {
  Arcs arcs = find_arcs(workers, paths, kept);
  choose_shortcuts(workers, arcs, tolerance);
  std::ranges::transform(arcs.place_of, kept.begin(), [&](Index i) { return arcs.kept[i]; });
}

// A path stays within its box, so groups whose boxes keep apart cannot affect one another. Each
// then has a shorter sweep line, fits a nearer cache and can have a thread of its own.
void mark_by_group(const Workers& workers, const Paths& paths, double tolerance,
                   std::span<std::uint8_t> marks, MarkPaths mark,
                   std::span<const std::int64_t> map) {
  if (!map.empty()) {
    return for_each_group(workers, paths, group_by_number(paths, map), marks,
                          [&](const Paths& some, std::span<std::uint8_t> own) {
                            mark_by_group(workers, some, tolerance, own, mark);
                          });
  }
  constexpr std::size_t few_vertices = 512;
  check_graph_size(marks.size());
  if (marks.size() <= few_vertices || paths.size() == 1 || paths.size() >= vertex_limit) {
    return mark(workers, paths, tolerance, marks);
  }
  const PathGroups found = group_paths(paths);
  if (found.groups.size() == 1) return mark(workers, paths, tolerance, marks);
  for_each_group(workers, paths, found, marks, [&](const Paths& some, std::span<std::uint8_t> own) {
    mark(workers, some, tolerance, own);
  });
}

std::pair<Buffer<Vertex>, Buffer<std::int64_t>> kept_paths(const Paths& paths,
                                                           std::span<const std::uint8_t> kept) {
  RingList out;
  const std::uint8_t* keep = kept.data();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const std::size_t start = out.coords.size();
    for (const Vertex& p : paths[i]) {
      if (*keep++ != 0 && (out.coords.size() == start || !(out.coords.back() == p))) {
        out.coords.push_back(p);
      }
    }
    if (out.coords.size() > start) {
      const Vertex first = out.coords[start];
      if (paths.is_ring(i) && !(out.coords.back() == first)) out.coords.push_back(first);
      while (out.coords.size() < start + paths.fewest_coordinates()) out.coords.push_back(first);
    }
    out.end_ring();
  }
  return {buffer_of(out.coords), buffer_of(out.offsets)};
}

}  // namespace transect::polygon
