// Finds each hole's shell without any geometry. Go along a row of samples from left to right, a
// hair below it: each ring that is met either enters its band or leaves it. A ring is a hole if its
// first such event, row by row, leaves the band. The event before that one entered the same
// polygon, through its shell or through a hole that starts earlier; following those leads to the
// shell.
#include "kernels/contours/rings.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {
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
void for_line_events(Executor& executor, detail::Outlines outlines, Meet meet) {
  for_each_run(executor, outlines.offsets, outlines.line_count, outlines.vertex_count,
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
void for_border_events(Executor& executor, RingView view, Meet meet) {
  for_each(executor, view.outlines.side_count, [=] TRANSECT_STEP(std::size_t i) {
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

/// How the holes are sorted: by a hash of row and band, so that most look-ups end at once, and then
/// by the position along the row.
class HoleKeys {
 public:
  explicit HoleKeys(const detail::Outlines& outlines)
      : band_bits_(bits_for(outlines.bands.last)),
        bits_{bits_for(rules::row_of(outlines.last_sample)) + band_bits_,
              bits_for(rules::column_of(outlines.last_sample)) + 2},
        factor_(0x9e3779b97f4a7c15U >> (64 - bits_.major) | 1) {}

  [[nodiscard]] SortBits bits() const { return bits_; }

  /// The hash is one-to-one, as the factor is odd. The low half of `minor` is left for the ring.
  TRANSECT_RULE SortKey operator()(Event event, std::int32_t band) const {
    const std::uint64_t hash = (event >> 32 << band_bits_ | static_cast<unsigned>(band)) * factor_;
    return {hash & ((std::uint64_t{1} << bits_.major) - 1), bits_.raised(event)};
  }

 private:
  int band_bits_;
  SortBits bits_;
  std::uint64_t factor_;
};

/// The holes' first events.
struct HoleTable {
  HoleKeys key_of;
  const SortKey* holes;
  const std::uint32_t* bucket_starts;
  int bucket_shift;

  /// The ring of the band's next hole along the row, or `no_node`.
  [[nodiscard]] TRANSECT_RULE std::uint32_t after(Event event, std::int32_t band) const {
    const SortKey key = key_of(event, band);
    const std::uint32_t* bucket = bucket_starts + (key.major >> bucket_shift);
    if (bucket[0] == bucket[1]) return no_node;
    const std::size_t i =
        first_not(bucket[0], bucket[1], [&](std::size_t j) { return holes[j] < key; });
    return i < bucket[1] && holes[i].major == key.major ? static_cast<std::uint32_t>(holes[i].minor)
                                                        : no_node;
  }
};

/// Where a chunk leaves lines out, what remains of a ring may run on through other bands. Its
/// events there must not count, or it could take the place of a true hole.
TRANSECT_RULE bool is_in_own_band(const RingView& view, std::size_t node) {
  return view.band(node) == view.band(view.links[node].highest);
}

/// `first_events` has `no_event` for each ring. Waits for the number of holes.
Scratch<SortKey> list_holes(Executor& executor, RingView view, const Rings& rings,
                            Event* first_events) {
  const auto keep_first = [=] TRANSECT_STEP(std::size_t node, Event event) {
    if (event != no_event && is_in_own_band(view, node))
      atomic_min(first_events + view.ring(node), event);
  };
  for_line_events<true>(executor, view.outlines, keep_first);
  for_border_events<true>(executor, view, keep_first);

  const std::uint32_t* wanted = rings.wanted.places();
  const Selection selection(executor, rings.wanted_count, [=] TRANSECT_STEP(std::size_t i) {
    const Event event = first_events[view.ring_of_highest[wanted[i]]];
    return event != no_event && event % 2 == 1;
  });
  const std::uint32_t* places = selection.places();
  const HoleKeys key_of(view.outlines);
  Scratch<SortKey> holes = tabulate<SortKey>(
      executor, fetch(executor, selection.count()), [=] TRANSECT_STEP(std::size_t i) {
        const std::uint32_t node = wanted[places[i]];
        const std::uint32_t ring = view.ring_of_highest[node];
        const SortKey key = key_of(first_events[ring], view.band(node));
        return SortKey{key.major, key.minor | ring};
      });
  sort(executor, holes, key_of.bits());
  return holes;
}

/// For each hole, sets the low half of `nearest` to the ring that enters its band last before it.
/// Other rings keep `no_event`.
void find_left_neighbours(Executor& executor, RingView view, const Scratch<SortKey>& listed,
                          std::uint64_t* nearest) {
  const HoleKeys key_of(view.outlines);
  const SortKey* holes = listed.data();
  const std::size_t hole_count = listed.size();
  // Sparser while it still fits a cache.
  const int spread = hole_count < 1 << 15 ? 4 : 1;
  const int bucket_bits = rules::lesser(bits_for(hole_count) + spread, key_of.bits().major);
  const int shift = key_of.bits().major - bucket_bits;
  const auto bucket_starts = tabulate<std::uint32_t>(
      executor, (std::size_t{1} << bucket_bits) + 1, [=] TRANSECT_STEP(std::size_t bucket) {
        const auto is_before = [&](std::size_t i) { return holes[i].major >> shift < bucket; };
        const std::size_t even_share = bucket * hole_count >> bucket_bits;
        return static_cast<std::uint32_t>(
            first_not_near(rules::lesser(even_share, hole_count - 1), hole_count, is_before));
      });
  const HoleTable table{key_of, holes, bucket_starts.data(), shift};

  // The position counts down, so that the least is the nearest.
  const auto keep_nearest = [=] TRANSECT_STEP(std::size_t node, Event event) {
    if (event % 2 != 0) return;
    const std::uint32_t hole = table.after(event, view.band(node));
    if (hole != no_node && is_in_own_band(view, node))
      atomic_min(nearest + hole, ~event << 32 | view.ring(node));
  };
  for_line_events<false>(executor, view.outlines, keep_nearest);
  for_border_events<false>(executor, view, keep_nearest);
}

}  // namespace

Scratch<std::uint32_t> find_shells(Executor& executor, const RingView& view, const Rings& rings,
                                   Report& report) {
  Scratch<Event> events = filled(executor, std::size_t{2} * rings.count, no_event);
  std::uint64_t* nearest = events.data() + rings.count;
  const Scratch<SortKey> holes = list_holes(executor, view, rings, events.data());
  if (holes.size() != 0) find_left_neighbours(executor, view, holes, nearest);

  // Pointer jumping, for as many rounds as a way through all the holes would take.
  constexpr std::size_t hops_per_round = 32;
  std::uint64_t* changed = report.slot(samples_changed);
  Scratch<std::uint32_t> shells;
  std::size_t reach = 1;
  do {
    reach *= hops_per_round;
    const bool is_last = reach > holes.size();
    const std::uint32_t* before = shells.data();
    shells = tabulate<std::uint32_t>(executor, rings.count, [=] TRANSECT_STEP(std::size_t first) {
      auto ring = static_cast<std::uint32_t>(first);
      for (std::size_t hop = 0; hop < hops_per_round && nearest[ring] != no_event; ++hop) {
        ring = before != nullptr ? before[ring] : low_count(nearest[ring]);
      }
      if (is_last && nearest[ring] != no_event) atomic_min(changed, 0);
      return ring;
    });
  } while (reach <= holes.size());
  return shells;
}

}  // namespace transect::TRANSECT_EXECUTOR
