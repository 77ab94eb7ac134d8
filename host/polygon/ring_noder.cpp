#include "polygon/ring_noder.hpp"

#include <atomic>
#include <mutex>

#include "polygon/box_about.hpp"
#include "polygon/hilbert_order.hpp"
#include "polygon/meeting_points.hpp"
#include "polygon/plane_graph.hpp"
#include "runtime/bucket_sort.hpp"

namespace transect::polygon {
namespace {

constexpr std::size_t vertices_per_task = 1 << 14;

/// The coordinates of a ring once it is closed and has no repeats, or 0 if it is one point.
std::size_t closed_size(Path ring) {
  if (ring.empty()) return 0;
  std::size_t edges = ring.front() == ring.back() ? 0 : 1;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    edges += static_cast<std::size_t>((ring[i].x != ring[i - 1].x) | (ring[i].y != ring[i - 1].y));
  }
  return edges == 0 ? 0 : edges + 1;
}

}  // namespace

void RingNoder::load(std::span<const WeightedRing> given, const Workers* workers) {
  std::size_t vertices = 0;
  for (const WeightedRing& ring : given) vertices += ring.path.size();
  check_graph_size(vertices + given.size());
  const std::size_t rings_per_task = 1 + given.size() * vertices_per_task / (vertices + 1);
  Array<Vertex> centres(given.size(), {});
  Array<std::size_t> sizes(given.size(), 0);
  share_out(workers, given.size(), rings_per_task, [&](std::size_t i, std::size_t last) {
    for (; i < last; ++i) {
      sizes[i] = closed_size(given[i].path);
      if (given.size() > 2 && sizes[i] > 0) centres[i] = centre_of(box_about(given[i].path));
    }
  });
  // Rings that are stored together share the boxes of the tree.
  Array<Index> order = hilbert_order(centres);
  order.erase_if([&](Index i) { return sizes[i] == 0; });
  rings_.clear();
  weights_.clear();
  for (const Index i : order) {
    rings_.offsets.push_back(rings_.offsets.back() + static_cast<std::int64_t>(sizes[i]));
    weights_.push_back(given[i].weight);
  }
  rings_.coords.resize(rings_.offsets.back());
  share_out(workers, order.size(), rings_per_task, [&](std::size_t i, std::size_t last) {
    for (; i < last; ++i) {
      const Path ring = opened(given[order[i]].path);
      Vertex* const out = &rings_.coords[rings_.offsets[i]];
      const bool repeats = ring.size() + 1 != sizes[order[i]];
      *(repeats ? std::unique_copy(ring.begin(), ring.end(), out)
                : std::copy(ring.begin(), ring.end(), out)) = ring[0];
    }
  });
}

inline void RingNoder::Found::test(const Vertex* coords, Index i, Index j) {
  const Segment<double> a{coords[i], coords[i + 1]};
  const Segment<double> b{coords[j], coords[j + 1]};
  const auto stop_if_on = [&](Index number, const Segment<double>& edge, const Vertex& p) {
    if (lies_between(edge, p) && orientation(edge.start, edge.end, p) == 0) {
      stops.push_back({number, p});
    }
  };
  const bool same_start = same_place(a.start, b.start);
  const bool b_starts_at_an_end = same_start | same_place(a.end, b.start);
  const bool b_ends_at_an_end = same_place(a.start, b.end) | same_place(a.end, b.end);
  if (b_starts_at_an_end | b_ends_at_an_end) {
    if (same_start) twins.push_back({i, j});
    if (b_starts_at_an_end & b_ends_at_an_end) return;
    const bool shares_a_start = same_start | same_place(a.start, b.end);
    stop_if_on(i, a, b_starts_at_an_end ? b.end : b.start);
    stop_if_on(j, b, shares_a_start ? a.end : a.start);
    return;
  }
  // The product of two such determinants stays within the range of float64.
  const double b_sides = orientation(a.start, a.end, b.start) * orientation(a.start, a.end, b.end);
  if (b_sides > 0) return;
  const double a_sides = orientation(b.start, b.end, a.start) * orientation(b.start, b.end, a.end);
  if (a_sides > 0) return;
  if (a_sides < 0 && b_sides < 0) {
    const Vertex point = rounded_crossing(a, b);
    if (point != a.start && point != a.end) stops.push_back({i, point});
    if (point != b.start && point != b.end) stops.push_back({j, point});
    return;
  }
  for (const Vertex& p : {b.start, b.end}) stop_if_on(i, a, p);
  for (const Vertex& p : {a.start, a.end}) stop_if_on(j, b, p);
}

/// Fails if too many boxes overlap. That does not depend on the threads.
bool RingNoder::search(const Workers* workers) {
  // By then, the search has taken about as long as a sweep would.
  std::int64_t budget = 32 * std::ssize(rings_.coords) + 2048;
  constexpr int task_level = 3;  // Its nodes hold 4,096 edges.
  const Vertex* const coords = rings_.coords.data();
  if (tree_.root().level <= task_level) {
    tree_.for_each_pair(tree_.root(), 0, budget,
                        [&](Index i, Index j) { found_.test(coords, i, j); });
    return budget >= 0;
  }
  Array<EdgeTree::NodePair> tasks;
  tree_.for_each_pair(tree_.root(), task_level + 1, budget,
                      [&](Index i, Index j) { tasks.push_back({task_level, i, j}); });
  std::atomic<std::int64_t> left = budget;
  std::mutex mutex;
  share_out(workers, tasks.size(), 1, [&](std::size_t task, std::size_t last) {
    Found found;
    for (; task < last && left >= 0; ++task) {
      const std::int64_t before = left;
      std::int64_t after = before;
      tree_.for_each_pair(tasks[task], 0, after,
                          [&](Index i, Index j) { found.test(coords, i, j); });
      left -= before - after;
    }
    const std::scoped_lock lock(mutex);
    found_.stops.append(found.stops);
    found_.twins.append(found.twins);
  });
  return left >= 0;
}

void RingNoder::split_edges(const Workers* workers) {
  const std::size_t count = rings_.coords.size();
  check_graph_size(count + found_.stops.size());
  // At first `shift_` counts stops, and in the end it says how far each vertex moves.
  shift_.assign(count + 1, 0);
  sorted_stops_.resize(found_.stops.size());
  distribute([&](std::size_t i) { return found_.stops[i]; },
             [](const Stop& stop) { return stop.edge; }, shift_, std::span(sorted_stops_));
  found_.stops.clear();
  Stop* kept = sorted_stops_.begin();
  for (Stop* first = kept; first != sorted_stops_.end();) {
    Stop* const last = sorted_stops_.begin() + shift_[first->edge];
    if (last - first > 1) {
      const auto place = place_along({rings_.coords[first->edge], rings_.coords[first->edge + 1]});
      std::ranges::sort(first, last, {}, [&](const Stop& stop) { return place(stop.point); });
    }
    for (*kept++ = *first++; first != last; ++first) {
      if (first->point != kept[-1].point) *kept++ = *first;
    }
  }
  const std::span<const Stop> stops(sorted_stops_.begin(), kept);

  spare_coords_.resize(count + stops.size());
  share_out(workers, count, vertices_per_task, [&](std::size_t first, std::size_t last) {
    auto from = static_cast<Index>(first);
    auto shift =
        static_cast<Index>(std::ranges::lower_bound(stops, from, {}, &Stop::edge) - stops.begin());
    const auto move_up_to = [&](Index end) {
      std::copy(rings_.coords.data() + from, rings_.coords.data() + end,
                spare_coords_.data() + from + shift);
      std::fill(shift_.data() + from, shift_.data() + end, shift);
      from = end;
    };
    for (; shift < std::ssize(stops) && stops[shift].edge < static_cast<Index>(last); ++shift) {
      move_up_to(stops[shift].edge + 1);
      spare_coords_[from + shift] = stops[shift].point;
    }
    move_up_to(static_cast<Index>(last));
  });
  shift_[count] = static_cast<Index>(stops.size());
  std::swap(rings_.coords, spare_coords_);
  for (std::int64_t& offset : rings_.offsets) offset += shift_[offset];
  for (auto& [first, second] : found_.twins) {
    first += shift_[first];
    second += shift_[second];
  }
  new_edges_.clear();
  for (Index i = 0; i < std::ssize(stops); ++i) {
    new_edges_.push_back(stops[i].edge + i);
    new_edges_.push_back(stops[i].edge + i + 1);
  }
}

RingNoder::Outcome RingNoder::run(std::span<const WeightedRing> given, const Workers* workers) {
  constexpr int rounds = 4;
  load(given, workers);
  found_.stops.clear();
  found_.twins.clear();
  if (rings_.coords.empty()) return Outcome::noded;
  for (int round = 0; round < rounds; ++round) {
    tree_.build(rings_, workers);
    if (round > 0) tree_.watch_only(new_edges_);
    if (!search(workers)) return round == 0 ? Outcome::crowded : Outcome::tangled;
    if (found_.stops.empty()) return Outcome::noded;
    split_edges(workers);
  }
  return Outcome::tangled;
}

}  // namespace transect::polygon
