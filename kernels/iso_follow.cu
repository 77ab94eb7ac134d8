// Subdivision. Each coarse edge that a boundary touches is sampled at the fine step. From each
// crossing there, a walker follows the boundary through fine cells until it reaches a coarse edge,
// which is then touched in its turn. So the work follows the boundaries' length. And as the lines
// that are found cross each coarse edge in full or not at all, they nest properly: a thin wall
// never comes out with one of its two sides missing.
#include <vector>

#include "backend/refusals.hpp"
#include "chains.hpp"
#include "iso_segments.hpp"
#include "transect/rules/false_position.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

using rules::GridEdge;
using rules::GridPoint;

/// About to cross a cell. Its entry side starts at an outside corner and ends at an inside one.
struct Walker {
  GridPoint cell;
  std::uint64_t entry;
};

/// A coarse edge as its place among the flags.
TRANSECT_RULE GridPoint flag_of(GridEdge edge) {
  const GridPoint start = rules::start_of(edge);
  return (start / rules::next_row * 2 + edge % 2) * rules::next_row + start % rules::next_row;
}

/// The fine samples along the flagged coarse edges. A short last edge repeats its end.
struct EdgeSamples {
  rules::IsoGrid grid;
  const GridPoint* flags;
  std::size_t per_edge;

  [[nodiscard]] TRANSECT_RULE bool run_down(std::size_t i) const {
    return flags[i / per_edge] / rules::next_row % 2 != 0;
  }
  TRANSECT_RULE GridPoint operator[](std::size_t i) const {
    const GridPoint flag = flags[i / per_edge];
    const GridPoint start = flag / rules::next_row / 2 * rules::next_row + flag % rules::next_row;
    const GridPoint step = run_down(i) ? rules::next_row : 1;
    return rules::lesser(grid.fine_of(start) + i % per_edge * step, grid.fine_of(start + step));
  }

  /// The walker that starts between samples i and i + 1, which differ.
  [[nodiscard]] TRANSECT_RULE Walker walker(std::size_t i, bool first_is_outside) const {
    const unsigned side = run_down(i) ? rules::left : rules::top;
    if (first_is_outside != run_down(i)) return {(*this)[i], side};
    return {(*this)[i] + rules::step_across(side), side ^ 2};
  }
};

Scratch<Walker> start_walkers(Stream& stream, const Sample& sample, rules::IsoGrid grid,
                              const Scratch<GridPoint>& edges) {
  const EdgeSamples samples{grid, edges.data(), (std::size_t{1} << grid.x.halvings) + 1};
  const std::size_t size = edges.size() * samples.per_edge;
  require_rankable(size, "fine samples on coarse edges");
  const Scratch<double> sampled = sample_at(
      stream, sample, size, [=] TRANSECT_STEP(std::size_t i) { return grid.position(samples[i]); });
  const double* values = sampled.data();
  return collect<Walker>(
      stream, size,
      [=] TRANSECT_STEP(std::size_t i) {
        if ((i + 1) % samples.per_edge == 0) return false;
        const std::int32_t rank = rules::iso_rank(values[i]);
        return rank != rules::iso_rank(values[i + 1]) && samples[i] != samples[i + 1] &&
               grid.has_cell(samples.walker(i, rank == 1).cell);
      },
      [=] TRANSECT_STEP(std::size_t i) {
        return samples.walker(i, rules::iso_rank(values[i]) == 1);
      });
}

/// The segment that each walker makes: its cell, then four times its entry plus its exit.
Scratch<SortKey> cross_cells(Stream& stream, const Sample& sample, rules::IsoGrid grid,
                             const Scratch<Walker>& all) {
  const Walker* walkers = all.data();
  const Scratch<double> sampled =
      sample_at(stream, sample, 3 * all.size(), [=] TRANSECT_STEP(std::size_t i) {
        const Walker walker = walkers[i / 3];
        if (i % 3 == 2) return grid.centre(walker.cell);
        return grid.position(rules::corner_of(walker.cell, (walker.entry + 2 + i % 3) % 4));
      });
  const double* values = sampled.data();
  const rules::Passages passages(false);
  return tabulate<SortKey>(stream, all.size(), [=] TRANSECT_STEP(std::size_t i) {
    const auto entry = static_cast<unsigned>(walkers[i].entry);
    const unsigned from_entry =
        1 + 4 * rules::iso_rank(values[3 * i]) + 8 * rules::iso_rank(values[3 * i + 1]);
    const unsigned outside = (from_entry << entry | from_entry >> (4 - entry)) % 16;
    const bool joined = from_entry == 5 && rules::iso_rank(values[3 * i + 2]) == 1;
    const rules::Passage passage = passages(outside, joined);
    const unsigned exit = passage.entry == entry ? passage.exit : passage.opposite().exit;
    return SortKey{walkers[i].cell, 4 * entry + exit};
  });
}

TRANSECT_RULE GridEdge exit_edge(const SortKey& segment) {
  return rules::edge_of(segment.major, segment.minor % 4);
}

Scratch<Walker> walk_on(Stream& stream, rules::IsoGrid grid, const Scratch<SortKey>& made) {
  const SortKey* segments = made.data();
  return collect<Walker>(
      stream, made.size(),
      [=] TRANSECT_STEP(std::size_t i) {
        return grid.coarse_edge(exit_edge(segments[i])) == rules::no_point;
      },
      [=] TRANSECT_STEP(std::size_t i) {
        const unsigned exit = segments[i].minor % 4;
        return Walker{segments[i].major + rules::step_across(exit), exit ^ 2};
      });
}

Scratch<SortKey> concatenate(Stream& stream, const std::vector<Scratch<SortKey>>& parts) {
  std::size_t size = 0;
  for (const Scratch<SortKey>& part : parts) size += part.size();
  auto all = scratch<SortKey>(stream, size);
  SortKey* to = all.data();
  for (const Scratch<SortKey>& part : parts) {
    const SortKey* from = part.data();
    for_each(stream, part.size(), [=] TRANSECT_STEP(std::size_t i) { to[i] = from[i]; });
    to += part.size();
  }
  return all;
}

/// Flags the coarse edges that segments end on, and lists those that were not flagged before. Which
/// of two segments finds an edge first changes only an order that the final sort undoes.
Scratch<GridPoint> touch_edges(Stream& stream, rules::IsoGrid grid, const Scratch<SortKey>& made,
                               BitGrid shape, std::uint64_t* flags) {
  const SortKey* segments = made.data();
  return collect<GridPoint>(
      stream, made.size(),
      [=] TRANSECT_STEP(std::size_t i) {
        const GridEdge edge = grid.coarse_edge(exit_edge(segments[i]));
        if (edge == rules::no_point) return false;
        const std::uint64_t bit = std::uint64_t{1} << flag_of(edge) % 64;
        return (atomic_or(flags + shape.word_of(flag_of(edge)), bit) & bit) == 0;
      },
      [=] TRANSECT_STEP(std::size_t i) {
        return flag_of(grid.coarse_edge(exit_edge(segments[i])));
      });
}

/// Two segments of a cell share no side, unless the function has changed its mind.
Scratch<CellSegment> checked_segments(Stream& stream, const Scratch<SortKey>& sorted) {
  Report clash(stream);
  std::uint64_t* clashing = clash.slot();
  const SortKey* keys = sorted.data();
  auto segments = tabulate<CellSegment>(stream, sorted.size(), [=] TRANSECT_STEP(std::size_t i) {
    const auto sides = static_cast<unsigned>(keys[i].minor);
    if (i > 0 && keys[i - 1].major == keys[i].major && keys[i - 1].minor != (sides ^ 10)) {
      atomic_min(clashing, i);
    }
    return CellSegment(keys[i].major, 0, {sides / 4, sides % 4});
  });
  if (clash.read(stream) != Report::none) detail::refuse_changing_values();
  return segments;
}

}  // namespace

Scratch<CellSegment> follow_boundaries(Stream& stream, const Sample& sample,
                                       const rules::IsoGrid& grid, BitGrid shape,
                                       std::uint64_t* flags) {
  // A walker meets each fine cell of its coarse cell twice at the most.
  const std::size_t most_steps = std::size_t{2} << 2 * grid.x.halvings;
  std::vector<Scratch<SortKey>> found;
  std::size_t total = 0;
  for (Scratch<GridPoint> edges = list_flags(stream, shape, flags).points; edges.size() > 0;) {
    std::vector<Scratch<SortKey>> steps;
    for (Scratch<Walker> walkers = start_walkers(stream, sample, grid, edges); walkers.size() > 0;
         walkers = walk_on(stream, grid, steps.back())) {
      if (steps.size() == most_steps) detail::refuse_changing_values();
      require_rankable(total += walkers.size(), "line segments");
      steps.push_back(cross_cells(stream, sample, grid, walkers));
    }
    found.push_back(concatenate(stream, steps));
    edges = touch_edges(stream, grid, found.back(), shape, flags);
  }
  Scratch<SortKey> all = concatenate(stream, found);
  found.clear();
  sort(stream, all.data(), all.size());
  return checked_segments(stream, all);
}

}  // namespace transect::TRANSECT_KERNELS
