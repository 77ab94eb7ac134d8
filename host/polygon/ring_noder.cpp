#include "polygon/ring_noder.hpp"

#include <atomic>
#include <mutex>

#include "polygon/box_about.hpp"
#include "polygon/hilbert_order.hpp"
#include "polygon/meeting_points.hpp"
#include "polygon/plane_graph.hpp"
#include "polygon/widest.hpp"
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
  const auto is_end = [](const Segment<double>& edge, const Vertex& p) {
    return same_place(p, edge.start) | same_place(p, edge.end);
  };
  const auto sides = [](const Segment<double>& edge, const Segment<double>& other) {
    return std::pair(orientation(edge.start, edge.end, other.start),
                     orientation(edge.start, edge.end, other.end));
  };
  const auto [b_start, b_end] = sides(a, b);
  const auto [a_start, a_end] = sides(b, a);
  // The product of two such determinants stays within the range of float64.
  if ((a_start * a_end < 0) & (b_start * b_end < 0)) {
    const Vertex point = rounded_crossing(a, b);
    if (!is_end(a, point)) stops.push_back({i, point});
    if (!is_end(b, point)) stops.push_back({j, point});
    return;
  }
  const auto stop_if_on = [&](Index number, const Segment<double>& edge, const Vertex& p) {
    if (!is_end(edge, p) && lies_between(edge, p)) stops.push_back({number, p});
  };
  if (b_start == 0) stop_if_on(i, a, b.start);
  if (b_end == 0) stop_if_on(i, a, b.end);
  if (a_start == 0) stop_if_on(j, b, a.start);
  if (a_end == 0) stop_if_on(j, b, a.end);
}

/// Most pairs are clearly apart, or share a vertex and nothing else. Which of those cannot be
/// predicted, so they are sorted out without a jump.
void RingNoder::Found::test_waiting(const Vertex* coords) {
  std::size_t unclear = 0;
  std::size_t known = twins.size();
  twins.resize(known + count);
  with_widest_instructions([&] {
    for (const Twins pair : std::span(waiting).first(count)) {
      const Vertex* const a = coords + pair.first;
      const Vertex* const b = coords + pair.second;
      const auto b_start = rules::quick_cross(a[0], a[1], a[0], b[0]);
      const auto b_end = rules::quick_cross(a[0], a[1], a[0], b[1]);
      const auto a_start = rules::quick_cross(b[0], b[1], b[0], a[0]);
      const auto a_end = rules::quick_cross(b[0], b[1], b[0], a[1]);
      const bool same_start = same_place(a[0], b[0]);
      const bool start_shared = same_start | same_place(a[1], b[0]);
      const bool end_shared = same_place(a[0], b[1]) | same_place(a[1], b[1]);
      const bool is_clear =
          ((start_shared | b_start.sign_known()) & (end_shared | b_end.sign_known()) &
           (start_shared | end_shared | (b_start.value * b_end.value > 0))) |
          (a_start.sign_known() & a_end.sign_known() & (a_start.value * a_end.value > 0));
      twins[known] = waiting[unclear] = pair;
      known += same_start;
      unclear += !is_clear;
    }
  });
  twins.resize(known);
  for (const auto [i, j] : std::span(waiting).first(unclear)) test(coords, i, j);
  count = 0;
}

void RingNoder::Found::search(const EdgeTree& tree, const EdgeTree::NodePair& nodes,
                              const Vertex* coords, int stop_cost, std::int64_t& budget) {
  const auto test_all = [&] {
    budget += stop_cost * std::ssize(stops);
    test_waiting(coords);
    budget -= stop_cost * std::ssize(stops);
  };
  tree.for_each_pair(nodes, 0, budget, [&](Index i, Index j) {
    waiting[count++] = {i, j};
    if (count == waiting.size()) test_all();
  });
  if (count > 0) test_all();
}

/// Fails if too many boxes overlap. That does not depend on the threads.
bool RingNoder::search(int stop_cost, const Workers* workers) {
  // By then, the search has taken about as long as a sweep would.
  std::int64_t budget = 32 * std::ssize(rings_.coords) + 2048;
  constexpr int task_level = 3;  // Its nodes hold 4,096 edges.
  const Vertex* const coords = rings_.coords.data();
  if (tree_.root().level <= task_level) {
    found_.search(tree_, tree_.root(), coords, stop_cost, budget);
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
      check_interrupt();
      const std::int64_t before = left;
      std::int64_t after = before;
      found.search(tree_, tasks[task], coords, stop_cost, after);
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

RingNoder::Outcome RingNoder::run(std::span<const WeightedRing> given, bool impatient,
                                  const Workers* workers) {
  constexpr int rounds = 4;
  load(given, workers);
  found_.stops.clear();
  found_.twins.clear();
  if (rings_.coords.empty()) return Outcome::noded;
  for (int round = 0; round < rounds; ++round) {
    tree_.build(rings_, workers);
    if (round > 0) tree_.watch_only(new_edges_);
    if (!search(impatient ? 8 : 0, workers))
      return round == 0 ? Outcome::crowded : Outcome::tangled;
    if (found_.stops.empty()) return Outcome::noded;
    split_edges(workers);
  }
  return Outcome::tangled;
}

}  // namespace transect::polygon
