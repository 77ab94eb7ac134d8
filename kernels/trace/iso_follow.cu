// Subdivision. Each coarse edge that a boundary touches is sampled at the fine step. From each
// crossing there, a walker follows the boundary through fine cells until it reaches a coarse edge,
// which is then touched in its turn. So the work follows the boundaries' length. And as the lines
// that are found cross each coarse edge in full or not at all, they nest properly: a thin wall
// never comes out with one of its two sides missing.
#include <vector>

#include "backend/refusals.hpp"
#include "kernels/contours/chains.hpp"
#include "kernels/trace/iso_segments.hpp"
#include "kernels/trace/iso_walker.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

using rules::GridEdge;
using rules::GridPoint;

/// A coarse edge as its place among the flags.
TRANSECT_RULE GridPoint flag_of(GridEdge edge) {
  const GridPoint start = rules::start_of(edge);
  return (start / rules::next_row * 2 + edge % 2) * rules::next_row + start % rules::next_row;
}

/// The fine samples along the flagged coarse edges. A short last edge repeats its end.
struct EdgeSamples {
  rules::IsoGrid grid;
  const GridPoint* flags;
  std::uint32_t per_edge;

  [[nodiscard]] TRANSECT_RULE bool run_down(std::uint32_t i) const {
    return flags[i / per_edge] / rules::next_row % 2 != 0;
  }
  TRANSECT_RULE GridPoint operator[](std::uint32_t i) const {
    const GridPoint flag = flags[i / per_edge];
    const GridPoint start = flag / rules::next_row / 2 * rules::next_row + flag % rules::next_row;
    const GridPoint step = run_down(i) ? rules::next_row : 1;
    return rules::lesser(grid.fine_of(start) + i % per_edge * step, grid.fine_of(start + step));
  }

  /// The walker that starts between samples i and i + 1, which differ.
  [[nodiscard]] TRANSECT_RULE Walker walker(std::uint32_t i, bool first_is_outside) const {
    const unsigned side = run_down(i) ? rules::left : rules::top;
    if (first_is_outside != run_down(i)) return {(*this)[i], side};
    return {(*this)[i] + rules::step_across(side), side ^ 2};
  }
};

/// What a round starts from.
struct Front {
  Scratch<Walker> walkers;   ///< Under way.
  Scratch<GridPoint> edges;  ///< Newly touched.
};

/// The walkers that are under way, and then those that start on the edges. The rest of the array
/// has walkers without a cell.
Scratch<Walker> all_walkers(Executor& executor, const Sample& sample, rules::IsoGrid grid,
                            Front front) {
  if (front.edges.size() == 0) return std::move(front.walkers);
  const EdgeSamples samples{grid, front.edges.data(), (1U << grid.x.halvings) + 1};
  const std::size_t size = front.edges.size() * samples.per_edge;
  require_rankable(size, "fine samples on coarse edges");
  const Scratch<double> sampled =
      sample_at(executor, sample, size,
                [=] TRANSECT_STEP(std::size_t i) { return grid.position(samples[i]); });
  const double* values = sampled.data();
  const Selection crossings(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    if ((i + 1) % samples.per_edge == 0) return false;
    const std::int32_t rank = rules::iso_rank(values[i]);
    return rank != rules::iso_rank(values[i + 1]) && samples[i] != samples[i + 1] &&
           grid.has_cell(samples.walker(i, rank == 1).cell);
  });
  // A wait costs less than room for the samples of many walkers that do not exist.
  Size starts = crossings.size();
  if (starts.most * SampleBlock::size(grid) > items_per_pass(executor) / 2) {
    starts = {fetch(executor, crossings.count())};
  }
  const std::uint32_t* places = crossings.places();
  const Walker* earlier = front.walkers.data();
  const std::size_t under_way = front.walkers.size();
  return tabulate<Walker>(executor, under_way + starts.most, [=] TRANSECT_STEP(std::size_t i) {
    if (i < under_way) return earlier[i];
    if (i - under_way >= starts.get()) return Walker{rules::no_point, 0};
    const std::uint32_t place = places[i - under_way];
    return samples.walker(place, rules::iso_rank(values[place]) == 1);
  });
}

/// Segments are sorted by row; and then by column, entry and exit.
struct SegmentKeys {
  SortBits bits;

  explicit SegmentKeys(const rules::IsoGrid& grid)
      : bits{bits_for(grid.y.fine.samples), bits_for(grid.x.fine.samples) + 4} {}

  TRANSECT_RULE SortKey operator()(const Walker& walker, unsigned exit) const {
    return {walker.cell / rules::next_row,
            bits.raised(walker.cell % rules::next_row << 4 | walker.entry << 2 | exit)};
  }
  [[nodiscard]] TRANSECT_RULE CellSegment segment(const SortKey& key) const {
    const auto minor = static_cast<std::uint32_t>(bits.lowered(key.minor) & 15);
    return {
        key.major * rules::next_row + (bits.lowered(key.minor) >> 4), 0, {minor / 4, minor % 4}};
  }
};

/// Takes each walker across its block. Returns the segments, and puts in `front` what is next: the
/// walkers that go on, and the coarse edges that were not flagged before. Which of two walkers
/// finds an edge first changes only an order that the final sort undoes. Waits for their numbers.
Scratch<SortKey> walk(Executor& executor, const Sample& sample, rules::IsoGrid grid, BitGrid shape,
                      std::uint64_t* flags, Front& front) {
  const Scratch<Walker> all = all_walkers(executor, sample, grid, std::move(front));
  const Walker* walkers = all.data();
  const std::size_t size = all.size();
  const Scratch<double> sampled =
      sample_at(executor, sample, size * SampleBlock::size(grid), [=] TRANSECT_STEP(std::size_t i) {
        const Walker walker = walkers[i / SampleBlock::size(grid)];
        if (walker.cell == rules::no_point) return rules::SamplePoints::skipped();
        return SampleBlock(grid, walker).position(grid, i % SampleBlock::size(grid));
      });
  const double* values = sampled.data();

  auto path_buffer = scratch<Path>(executor, size);
  auto outcome_buffer = scratch<std::uint64_t>(executor, size + 1);
  Path* paths = path_buffer.data();
  std::uint64_t* outcomes = outcome_buffer.data();
  const rules::Passages passages(false);
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    Walker walker = walkers[i];
    paths[i] = {};
    outcomes[i] = 0;
    if (walker.cell == rules::no_point) return;
    paths[i] =
        SampleBlock(grid, walker).cross(values + i * SampleBlock::size(grid), passages, walker);
    const GridEdge edge = grid.coarse_edge(walker.entry_edge());
    if (edge == rules::no_point) {
      outcomes[i] = both_counts(1, 0);
    } else {
      const std::uint64_t bit = std::uint64_t{1} << flag_of(edge) % 64;
      outcomes[i] = (atomic_or(flags + shape.word_of(flag_of(edge)), bit) & bit) == 0 ? 1 : 0;
    }
  });
  number_in_place(executor, outcome_buffer);
  const auto segment_numbers = number<std::uint32_t>(
      executor, size, [=] TRANSECT_STEP(std::size_t i) { return paths[i].length(); });
  const auto [next, count] =
      fetch_all(executor, total_of(outcome_buffer), total_of(segment_numbers));
  require_rankable(count, "line segments");

  front = {scratch<Walker>(executor, high_count(next)),
           scratch<GridPoint>(executor, low_count(next))};
  auto segments = scratch<SortKey>(executor, count);
  Walker* next_walkers = front.walkers.data();
  GridPoint* next_edges = front.edges.data();
  SortKey* keys = segments.data();
  const std::uint32_t* starts = segment_numbers.data();
  const SegmentKeys key_of(grid);
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) {
    Walker walker = walkers[i];
    for (unsigned step = 0; step < paths[i].length(); ++step) {
      keys[starts[i] + step] = key_of(walker, paths[i].exit(step));
      walker = walker.after(paths[i].exit(step));
    }
    const std::uint64_t outcome = outcomes[i + 1] - outcomes[i];
    if (high_count(outcome) != 0) next_walkers[high_count(outcomes[i])] = walker;
    if (low_count(outcome) != 0) {
      next_edges[low_count(outcomes[i])] = flag_of(grid.coarse_edge(walker.entry_edge()));
    }
  });
  return segments;
}

Scratch<SortKey> concatenate(Executor& executor, const std::vector<Scratch<SortKey>>& parts,
                             std::size_t size) {
  auto all = scratch<SortKey>(executor, size);
  SortKey* to = all.data();
  for (const Scratch<SortKey>& part : parts) {
    const SortKey* from = part.data();
    for_each(executor, part.size(), [=] TRANSECT_STEP(std::size_t i) { to[i] = from[i]; });
    to += part.size();
  }
  return all;
}

/// Two segments of a cell share no side, unless the function has changed its mind.
Scratch<CellSegment> checked_segments(Executor& executor, const Scratch<SortKey>& sorted,
                                      SegmentKeys layout) {
  Report clash(executor);
  std::uint64_t* clashing = clash.slot();
  const SortKey* keys = sorted.data();
  auto segments = tabulate<CellSegment>(executor, sorted.size(), [=] TRANSECT_STEP(std::size_t i) {
    const CellSegment segment = layout.segment(keys[i]);
    const CellSegment before = layout.segment(keys[i > 0 ? i - 1 : 0]);
    const bool opposite = before.entry == (segment.entry ^ 2) && before.exit == (segment.exit ^ 2);
    if (i > 0 && before.cell == segment.cell && !opposite) atomic_min(clashing, i);
    return segment;
  });
  if (fetch(executor, clashing) != Report::none) detail::refuse_changing_values();
  return segments;
}

}  // namespace

Scratch<CellSegment> follow_boundaries(Executor& executor, const Sample& sample,
                                       const rules::IsoGrid& grid, CountedFlags flags) {
  const std::uint32_t flagged = fetch(executor, total_of(flags.before));
  require_rankable(flagged, "fine samples on coarse edges");
  // A walker meets each fine cell of its coarse cell twice at the most.
  const std::size_t most_steps = std::size_t{2} << 2 * grid.x.halvings;
  std::vector<Scratch<SortKey>> found;
  std::size_t total = 0;
  std::size_t steps_since_a_start = 0;
  for (Front front{{}, list_flags(executor, flags, flagged)};
       front.walkers.size() + front.edges.size() > 0;) {
    steps_since_a_start = front.edges.size() > 0 ? 0 : steps_since_a_start + 1;
    if (steps_since_a_start == most_steps) detail::refuse_changing_values();
    found.push_back(walk(executor, sample, grid, flags.grid, flags.bits.data(), front));
    require_rankable(total += found.back().size(), "line segments");
  }
  Scratch<SortKey> all = concatenate(executor, std::exchange(found, {}), total);
  const SegmentKeys layout(grid);
  sort(executor, all, layout.bits);
  return checked_segments(executor, all, layout);
}

}  // namespace transect::TRANSECT_EXECUTOR
