// Finds each hole's shell without any geometry. Go along a row of samples from left to right, a
// hair below it: each ring that is met either enters its band or leaves it. A ring is a hole if its
// first such event, row by row, leaves the band. The event before that one entered the same
// polygon, through its shell or through a hole that starts earlier; following those leads to the
// shell.
#include <bit>

#include "backend/refusals.hpp"
#include "numbering.hpp"
#include "rings.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

/// The row, then the position along it in half cells, then 1 if it leaves the band: on one
/// edge, a band is entered before it is left.
using Event = std::uint64_t;
constexpr Event no_event = ~Event{0};

TRANSECT_RULE Event event_at(rules::GridPoint sample, bool mid_edge, bool enters) {
  return (sample / rules::next_row) << 32 | (sample % rules::next_row) << 2 | (mid_edge ? 2 : 0) |
         (enters ? 0 : 1);
}

/// Calls `meet(node, event)` for the entering events of all lines or, if `FirstOnly`, for any that
/// could be a line's first. Some calls have `no_event`, which spares a branch.
template <bool FirstOnly, class Meet>
void for_line_events(Stream& stream, detail::Outlines outlines, Meet meet) {
  for_each_run(stream, outlines.offsets, outlines.line_count, outlines.vertex_count,
               [=] TRANSECT_STEP(std::size_t line, std::size_t first, std::size_t last) {
                 const rules::GridEdge* edges = outlines.edges;
                 const std::size_t head = outlines.offsets[line];
                 const std::size_t tail = outlines.offsets[line + 1] - 1;
                 // A loop starts in its first cell, whose bottom side has its first event.
                 const bool is_loop = edges[head] == edges[tail];
                 for (std::size_t i = first; i < last; ++i) {
                   if (FirstOnly && is_loop && i > head + 1) i = rules::greater(i, tail - 1);
                   if (i >= last) break;
                   const rules::GridPoint sample = rules::start_of(edges[i]);
                   const rules::GridEdge row_start = 2 * (sample - sample % rules::next_row);
                   const bool goes_down =
                       (i < tail) & (edges[rules::lesser(i + 1, tail)] >= row_start);
                   const bool comes_up = (i > head) & (edges[i > head ? i - 1 : i] >= row_start);
                   const bool counts = (edges[i] == 2 * sample) & (goes_down | comes_up);
                   // Going down the grid, the left-hand side is that of the lower columns.
                   const bool forwards_enters = goes_down == outlines.mirrored;
                   const Event event = counts ? event_at(sample, true, true) : no_event;
                   const std::size_t entering = 2 * line + (forwards_enters ? 0 : 1);
                   meet(entering, event);
                   if (FirstOnly && counts) meet(entering ^ 1, event ^ 1);
                 }
               });
}

/// Calls `meet(node, event)` for the topmost arc of each left and right side or, if `FirstOnly`,
/// for any that could be a ring's first.
template <bool FirstOnly, class Meet>
void for_border_events(Stream& stream, RingView view, Meet meet) {
  for_each(stream, view.outlines.side_count, [=] TRANSECT_STEP(std::size_t i) {
    const rules::BorderSide listed = view.outlines.border[i];
    const unsigned side = rules::side_of(listed.key);
    if (side != rules::left && side != rules::right) return;
    const bool mirrored = view.outlines.mirrored;
    for (std::int64_t step = 0; step <= listed.skipped; ++step) {
      if (FirstOnly && step > 1) step = listed.skipped;
      const rules::BorderEnds ends(listed.key_after(step, mirrored), mirrored);
      const bool is_first = step == 0 && ends.from < ends.to;
      meet(view.line_nodes() + (is_first ? view.first_arc[i] : view.first_arc[i + 1] - 1),
           event_at(rules::lesser(ends.from, ends.to), false, side == rules::left));
    }
  });
}

/// The holes' first events, grouped by a hash of row and band so that most look-ups end at once.
struct HoleTable {
  const SortKey* holes;  ///< The hash; then the position and the ring.
  const std::uint32_t* bucket_starts;
  int bucket_shift;

  /// One-to-one, as the factor is odd.
  static TRANSECT_RULE std::uint64_t hash(Event event, std::int32_t band) {
    return (event >> 32 << 20 | static_cast<std::uint64_t>(band)) * 0x9e3779b97f4a7c15U;
  }

  /// The ring of the band's next hole along the row, or `no_node`.
  [[nodiscard]] TRANSECT_RULE std::uint32_t after(Event event, std::int32_t band) const {
    const SortKey key{hash(event, band), event << 32};
    const std::uint32_t* bucket = bucket_starts + (key.major >> bucket_shift);
    if (bucket[0] == bucket[1]) return no_node;
    const std::size_t i =
        first_not(bucket[0], bucket[1], [&](std::size_t j) { return holes[j] < key; });
    return i < bucket[1] && holes[i].major == key.major ? static_cast<std::uint32_t>(holes[i].minor)
                                                        : no_node;
  }
};

Scratch<SortKey> list_holes(Stream& stream, RingView view, std::uint32_t ring_count,
                            std::size_t nodes) {
  Scratch<Event> least = filled(stream, ring_count, no_event);
  Event* first_events = least.data();
  const auto keep_first = [=] TRANSECT_STEP(std::size_t node, Event event) {
    if (event != no_event) atomic_min(first_events + view.ring(node), event);
  };
  for_line_events<true>(stream, view.outlines, keep_first);
  for_border_events<true>(stream, view, keep_first);

  Scratch<SortKey> holes = collect<SortKey>(
      stream, nodes,
      [=] TRANSECT_STEP(std::size_t node) {
        return view.links[node].highest == node && first_events[view.ring(node)] != no_event &&
               first_events[view.ring(node)] % 2 == 1 &&
               view.outlines.bands.contains(view.band(node));
      },
      [=] TRANSECT_STEP(std::size_t node) {
        const Event event = first_events[view.ring(node)];
        return SortKey{HoleTable::hash(event, view.band(node)), event << 32 | view.ring(node)};
      });
  sort(stream, holes.data(), holes.size());
  return holes;
}

/// For each hole, the ring that enters its band last before it; for any other ring, itself.
Scratch<std::uint32_t> find_left_neighbours(Stream& stream, RingView view, std::uint32_t ring_count,
                                            const Scratch<SortKey>& listed) {
  const SortKey* holes = listed.data();
  const std::size_t hole_count = listed.size();
  // Sparser while it still fits a cache.
  const int spread = hole_count < 1 << 15 ? 4 : 1;
  const int bucket_bits = static_cast<int>(std::bit_width(hole_count)) + spread;
  const int shift = 64 - bucket_bits;
  const auto bucket_starts = tabulate<std::uint32_t>(
      stream, (std::size_t{1} << bucket_bits) + 1, [=] TRANSECT_STEP(std::size_t bucket) {
        const auto is_before = [&](std::size_t i) { return holes[i].major >> shift < bucket; };
        const std::size_t even_share = (bucket >> spread) * hole_count >> (bucket_bits - spread);
        return static_cast<std::uint32_t>(
            first_not_near(rules::lesser(even_share, hole_count - 1), hole_count, is_before));
      });
  const HoleTable table{holes, bucket_starts.data(), shift};

  // The position counts down, so that the least is the nearest.
  Scratch<std::uint64_t> found = filled(stream, ring_count, no_event);
  std::uint64_t* nearest = found.data();
  const auto keep_nearest = [=] TRANSECT_STEP(std::size_t node, Event event) {
    const std::uint32_t hole = table.after(event, view.band(node));
    if (hole != no_node && event % 2 == 0) {
      atomic_min(nearest + hole, ~event << 32 | view.ring(node));
    }
  };
  for_line_events<false>(stream, view.outlines, keep_nearest);
  for_border_events<false>(stream, view, keep_nearest);
  return tabulate<std::uint32_t>(stream, ring_count, [=] TRANSECT_STEP(std::size_t ring) {
    return static_cast<std::uint32_t>(nearest[ring] == no_event ? ring : nearest[ring]);
  });
}

}  // namespace

Scratch<std::uint32_t> find_shells(Stream& stream, const RingView& view, std::uint32_t ring_count) {
  const std::size_t nodes =
      view.line_nodes() + fetch(stream, view.first_arc + view.outlines.side_count);
  const Scratch<SortKey> holes = list_holes(stream, view, ring_count, nodes);
  if (holes.size() == 0) {
    return tabulate<std::uint32_t>(stream, ring_count, [] TRANSECT_STEP(std::size_t ring) {
      return static_cast<std::uint32_t>(ring);
    });
  }

  // Pointer jumping: each round halves the longest way to a shell.
  Scratch<std::uint32_t> shells = find_left_neighbours(stream, view, ring_count, holes);
  for (int round = 0; round <= 32; ++round) {
    Report moved(stream);
    std::uint64_t* any_moved = moved.slot();
    const std::uint32_t* up = shells.data();
    shells = tabulate<std::uint32_t>(stream, ring_count, [=] TRANSECT_STEP(std::size_t ring) {
      if (up[up[ring]] != up[ring]) atomic_min(any_moved, 0);
      return up[up[ring]];
    });
    if (moved.read(stream) == Report::none) return shells;
  }
  detail::refuse_changing_values();
}

}  // namespace transect::TRANSECT_KERNELS
