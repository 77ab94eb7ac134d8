#include "polygon/kept_vertices.hpp"

#include <atomic>
#include <map>

#include "polygon/douglas_peucker.hpp"
#include "polygon/path_groups.hpp"
#include "polygon/plane_graph.hpp"
#include "polygon/shortcuts.hpp"

namespace transect::polygon {
namespace {

void keep_together(const Workers& workers, const Paths& paths, double tolerance,
                   std::span<std::uint8_t> kept) {
  Arcs arcs = find_arcs(workers, paths, kept);
  choose_shortcuts(workers, arcs, tolerance);
  std::ranges::transform(arcs.place_of, kept.begin(), [&](Index i) { return arcs.kept[i]; });
}

void keep_by_group(const Workers& workers, const Paths& paths, const PathGroups& found,
                   double tolerance, std::span<std::uint8_t> kept, decltype(keep_topology) keep) {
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
    keep(workers, {members.rings(), paths.all_rings}, tolerance, marks);
    const std::uint8_t* mark = marks.data();
    for (Index i = first; i != none; i = found.next[i]) {
      std::copy_n(std::exchange(mark, mark + paths[i].size()), paths[i].size(),
                  marks_of(i).begin());
    }
  });
}

}  // namespace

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

// A path stays within its box, so groups whose boxes keep apart cannot affect one another. Each
// then has a shorter sweep line, fits a nearer cache and can have a thread of its own.
void keep_topology(const Workers& workers, const Paths& paths, double tolerance,
                   std::span<std::uint8_t> kept) {
  constexpr std::size_t few_vertices = 512;
  check_graph_size(kept.size());
  if (kept.size() <= few_vertices || paths.size() == 1 || paths.size() >= vertex_limit) {
    return keep_together(workers, paths, tolerance, kept);
  }
  const PathGroups found = group_paths(paths);
  if (found.groups.size() == 1) return keep_together(workers, paths, tolerance, kept);

  keep_by_group(workers, paths, found, tolerance, kept, keep_together);
}

void keep_topology_of_maps(const Workers& workers, const Paths& paths,
                           std::span<const std::int64_t> map, double tolerance,
                           std::span<std::uint8_t> kept) {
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
  keep_by_group(workers, paths, found, tolerance, kept, keep_topology);
}

std::pair<Buffer<Vertex>, Buffer<std::int64_t>> kept_paths(const Paths& paths,
                                                           std::span<const std::uint8_t> kept) {
  // GEOS reads no polygon's ring with fewer coordinates, and no line.
  const std::size_t fewest = paths.all_rings ? 4 : 2;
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
      while (out.coords.size() < start + fewest) out.coords.push_back(first);
    }
    out.end_ring();
  }
  return {buffer_of(out.coords), buffer_of(out.offsets)};
}

}  // namespace transect::polygon
