#include "stream/region_parts.hpp"

#include <algorithm>
#include <numeric>

#include "backend/refusals.hpp"
#include "runtime/array.hpp"
#include "runtime/disjoint_sets.hpp"

namespace transect::stream {
namespace {

using rules::GridPoint;

GridPoint corner_of(Point<double> numbers) {
  return rules::grid_point(static_cast<std::int64_t>(numbers.y),
                           static_cast<std::int64_t>(numbers.x));
}

rules::Heading heading_of(Point<double> from, Point<double> to) {
  if (from.y == to.y) return from.x < to.x ? rules::east : rules::west;
  return from.y < to.y ? rules::south : rules::north;
}

/// The rows and columns of corners that lie beyond a frame's seams; -1 where it has none.
class OuterLines {
 public:
  explicit OuterLines(const Frame& frame)
      : frame_(frame),
        top_(frame.first_row > 0 ? frame.first_row : -1),
        bottom_(frame.last_row + 1 < frame.raster_rows ? frame.last_row + 1 : -1),
        left_(frame.first_column > 0 ? frame.first_column : -1),
        right_(frame.last_column + 1 < frame.raster_columns ? frame.last_column + 1 : -1) {}

  [[nodiscard]] bool has_row(double y) const { return y == top_ || y == bottom_; }
  [[nodiscard]] bool has_column(double x) const { return x == left_ || x == right_; }
  [[nodiscard]] bool has(Point<double> p) const { return has_row(p.y) || has_column(p.x); }

  /// For an edge along one of the lines: the edge of the seam that starts at the first pixel beside
  /// it, or else with level 1 the one that ends there.
  [[nodiscard]] OpenEnd end_beside(Point<double> from, Point<double> to, std::size_t shape) const {
    const bool runs_down = from.x == to.x;
    const auto row = std::min(static_cast<std::int32_t>(std::min(from.y, to.y)), frame_.last_row);
    const auto column =
        std::min(static_cast<std::int32_t>(std::min(from.x, to.x)), frame_.last_column);
    const bool is_last =
        runs_down ? row == frame_.last_row && row > 0 : column == frame_.last_column && column > 0;
    const GridPoint start = rules::grid_point(row, column) - (!is_last    ? 0
                                                              : runs_down ? rules::next_row
                                                                          : 1);
    return {2 * start + (runs_down ? 1 : 0), is_last ? 1 : 0, static_cast<std::uint32_t>(shape)};
  }

 private:
  Frame frame_;
  double top_;
  double bottom_;
  double left_;
  double right_;
};

std::span<const Point<double>> ring_of(const Regions& regions, std::int64_t ring) {
  return {&regions.coords[regions.ring_offsets[ring]],
          static_cast<std::size_t>(regions.ring_offsets[ring + 1] - regions.ring_offsets[ring])};
}

/// One part for each region.
std::vector<RegionPart> united(std::vector<RegionPart> parts) {
  std::vector<std::pair<std::uint64_t, std::size_t>> runs;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const std::uint64_t run : parts[i].seam_runs) runs.emplace_back(run, i);
  }
  std::ranges::sort(runs);
  DisjointSets sets(parts.size());
  for (std::size_t i = 1; i < runs.size(); ++i) {
    if (runs[i - 1].first == runs[i].first) sets.unite(runs[i - 1].second, runs[i].second);
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (sets.leader(i) != i) parts[sets.leader(i)].absorb(std::exchange(parts[i], {}));
  }
  std::erase_if(parts, [](const RegionPart& part) { return part.exits.empty(); });
  return parts;
}

/// For each of a region's sorted exits, the next on its ring. An edge ends at the nearest vertex.
/// If the region has two exits there, the ring turns right, so that it does not touch itself.
std::vector<std::size_t> successors(std::span<const std::uint64_t> exits) {
  std::vector<std::size_t> next(exits.size());
  std::vector<std::size_t> order(exits.size());
  std::iota(order.begin(), order.end(), 0);
  const auto link_along = [&](unsigned forwards) {
    const auto share_vertex = [&](std::size_t j, std::size_t k) {
      return j < order.size() && k < order.size() && exits[order[j]] / 4 == exits[order[k]] / 4;
    };
    for (std::size_t k = 0; k < order.size(); ++k) {
      const unsigned heading = exits[order[k]] % 4;
      if (heading % 2 != forwards) continue;
      const std::size_t step = heading == forwards ? 1 : ~std::size_t{0};
      std::size_t j = k + (share_vertex(k, k + step) ? 2 : 1) * step;
      if (share_vertex(j, j + step) && exits[order[j]] % 4 != (heading + 3) % 4) j += step;
      if (j >= order.size()) detail::refuse_changing_values();
      next[order[k]] = order[j];
    }
  };
  link_along(rules::east);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return rules::column_of(exits[i] / 4); });
  link_along(rules::south);
  return next;
}

/// Collects polygons, given about how many vertices they have.
class RegionWriter {
 public:
  RegionWriter(std::size_t vertices, const rules::CornerPlacement& placement)
      : placement_(placement) {
    coords_.reserve(vertices);
  }

  void copy(const Regions& traced, std::size_t polygon) {
    for (std::int64_t ring = traced.polygon_offsets[polygon];
         ring < traced.polygon_offsets[polygon + 1]; ++ring) {
      for (const Point<double> vertex : ring_of(traced, ring)) add(corner_of(vertex));
      end_ring();
    }
    end_polygon(traced.label[polygon]);
  }

  /// The exits are sorted.
  void trace(const RegionPart& region) {
    constexpr std::size_t followed = ~std::size_t{0};
    std::vector<std::size_t> next = successors(region.exits);
    for (std::size_t first = 0; first < next.size(); ++first) {
      if (next[first] == followed) continue;
      std::size_t at = first;
      for (; next[at] != followed; at = std::exchange(next[at], followed))
        add(region.exits[at] / 4);
      if (at != first) detail::refuse_changing_values();
      add(region.exits[first] / 4);
      end_ring();
    }
    end_polygon(region.label);
  }

  [[nodiscard]] Regions finish() const {
    return {{buffer_of(coords_), buffer_of(ring_offsets_), buffer_of(polygon_offsets_)},
            buffer_of(labels_)};
  }

 private:
  void add(GridPoint corner) {
    coords_.push_back(placement_(rules::row_of(corner), rules::column_of(corner)));
  }
  void end_ring() {
    if (placement_.mirrored) std::reverse(coords_.begin() + ring_offsets_.back(), coords_.end());
    ring_offsets_.push_back(std::ssize(coords_));
  }
  void end_polygon(std::int64_t label) {
    polygon_offsets_.push_back(std::ssize(ring_offsets_) - 1);
    labels_.push_back(label);
  }

  rules::CornerPlacement placement_;
  Array<Point<double>> coords_;
  Array<std::int64_t> ring_offsets_{0};
  Array<std::int64_t> polygon_offsets_{0};
  Array<std::int64_t> labels_;
};

}  // namespace

void RegionPart::absorb(RegionPart other) {
  label = other.label;
  // The shorter is added to the longer, so that no vertex moves more than log n times.
  for (const auto list : {&RegionPart::exits, &RegionPart::seam_runs}) {
    if ((this->*list).size() < (other.*list).size()) std::swap(this->*list, other.*list);
    (this->*list).insert((this->*list).end(), (other.*list).begin(), (other.*list).end());
  }
}

rules::CornerPlacement corner_numbers(const Frame& frame) {
  return {{.x0 = frame.first_column + 0.5, .y0 = frame.first_row + 0.5}, false};
}

CutRegions cut_at_seams(Regions traced, const Frame& frame) {
  CutRegions cut{std::move(traced), {}, {}, {frame}};
  const OuterLines outer(frame);
  std::vector<OpenEnd> ends;
  for (std::size_t polygon = 0; polygon < cut.traced.size(); ++polygon) {
    const std::int64_t shell = cut.traced.polygon_offsets[polygon];
    if (std::ranges::none_of(ring_of(cut.traced, shell),
                             [&](Point<double> p) { return outer.has(p); })) {
      cut.whole.push_back(polygon);
      continue;
    }
    RegionPart part{cut.traced.label[polygon]};
    for (std::int64_t number = shell; number < cut.traced.polygon_offsets[polygon + 1]; ++number) {
      const std::span<const Point<double>> ring = ring_of(cut.traced, number);
      for (std::size_t i = 0; i + 1 < ring.size(); ++i) {
        const auto [from, to] = std::pair(ring[i], ring[i + 1]);
        if (!outer.has(from)) {
          part.exits.push_back(4 * corner_of(from) + heading_of(from, to));
        } else if (from.y == to.y ? outer.has_row(from.y) : outer.has_column(from.x)) {
          ends.push_back(outer.end_beside(from, to, cut.parts.size()));
          part.seam_runs.push_back(2 * ends.back().edge + ends.back().level);
        }
      }
    }
    cut.parts.push_back(std::move(part));
  }
  std::sort(ends.begin(), ends.end());
  cut.ends.ends = buffer_of(ends);
  cut.ends.pivots = buffer_of(std::vector(cut.parts.size(), rules::no_point));
  return cut;
}

WholeShapes whole_regions(const Regions& traced, std::span<const std::size_t> whole,
                          std::vector<RegionPart> parts, const rules::CornerPlacement& placement) {
  parts = united(std::move(parts));
  // The last corner, and a number that counts the whole polygons and then the parts.
  std::vector<std::pair<GridPoint, std::size_t>> order;
  std::size_t vertices = whole.empty() ? 0 : traced.coords.size();
  for (const std::size_t polygon : whole) {
    GridPoint last = 0;
    for (const Point<double> p : ring_of(traced, traced.polygon_offsets[polygon])) {
      last = std::max(last, corner_of(p));
    }
    order.emplace_back(last, order.size());
  }
  for (RegionPart& region : parts) {
    check_interrupt();
    std::ranges::sort(region.exits);
    order.emplace_back(region.exits.back() / 4, order.size());
    vertices += region.exits.size() + region.exits.size() / 4;
  }
  const auto first_part = order.begin() + std::ssize(whole);
  std::sort(first_part, order.end());
  std::inplace_merge(order.begin(), first_part, order.end());

  RegionWriter writer(vertices, placement);
  Buffer<OrderKey> keys(order.size());
  for (std::size_t i = 0; const auto& [last, number] : order) {
    keys[i++] = {last, 0, 0, 0};
    if (number < whole.size()) {
      writer.copy(traced, whole[number]);
    } else {
      writer.trace(std::exchange(parts[number - whole.size()], {}));
    }
  }
  return {writer.finish(), std::move(keys)};
}

}  // namespace transect::stream
