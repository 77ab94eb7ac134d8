#include "stream/open_ends.hpp"

#include <algorithm>
#include <vector>

#include "runtime/disjoint_sets.hpp"
#include "transect/error.hpp"

namespace transect::stream {
namespace {

Frame united(const Frame& a, const Frame& b) {
  const bool stacked = a.last_row == b.first_row && a.first_column == b.first_column &&
                       a.last_column == b.last_column;
  const bool abreast =
      a.last_column == b.first_column && a.first_row == b.first_row && a.last_row == b.last_row;
  if (!stacked && !abreast) throw InvalidInput("the two chunks do not share a whole side");
  return {a.first_row, b.last_row, a.first_column, b.last_column, a.raster_rows, a.raster_columns};
}

/// For each set's leader, the pivot that all its shapes have, if they agree.
std::vector<rules::GridPoint> common_pivots(const OpenEnds& first, const OpenEnds& second,
                                            DisjointSets& sets) {
  std::vector<rules::GridPoint> pivots(first.pivots.begin(), first.pivots.end());
  pivots.insert(pivots.end(), second.pivots.begin(), second.pivots.end());
  for (std::size_t shape = 0; shape < pivots.size(); ++shape) {
    rules::GridPoint& common = pivots[sets.leader(shape)];
    if (common != pivots[shape]) common = rules::no_point;
  }
  return pivots;
}

/// In order, with the second frame's shapes numbered after the first's.
std::vector<OpenEnd> all_ends(const OpenEnds& first, const OpenEnds& second) {
  std::vector<OpenEnd> ends(first.ends.begin(), first.ends.end());
  for (OpenEnd end : second.ends) {
    end.shape += static_cast<std::uint32_t>(first.pivots.size());
    ends.push_back(end);
  }
  std::inplace_merge(ends.begin(), ends.begin() + std::ssize(first.ends), ends.end());
  return ends;
}

}  // namespace

JoinedEnds joined(const OpenEnds& first, const OpenEnds& second) {
  const Frame frame = united(first.frame, second.frame);
  const std::size_t shapes = first.pivots.size() + second.pivots.size();
  DisjointSets sets(shapes);
  std::vector<OpenEnd> ends = all_ends(first, second);
  for (std::size_t i = 1; i < ends.size(); ++i) {
    if (!(ends[i - 1] < ends[i])) sets.unite(ends[i - 1].shape, ends[i].shape);
  }
  std::erase_if(ends, [&](const OpenEnd& end) { return !frame.on_seam(end.edge); });

  const std::vector<rules::GridPoint> pivot_of = common_pivots(first, second, sets);
  std::vector<Outcome> outcomes(shapes);
  for (std::size_t shape = 0; shape < shapes; ++shape) {
    outcomes[shape] = pivot_of[shape] == rules::no_point ? comes_out_whole : is_dropped;
  }
  std::vector<rules::GridPoint> pivots;
  for (OpenEnd& end : ends) {
    Outcome& outcome = outcomes[sets.leader(end.shape)];
    if (outcome < 0) {
      outcome = static_cast<Outcome>(pivots.size());
      pivots.push_back(pivot_of[sets.leader(end.shape)]);
    }
    end.shape = outcome;
  }
  for (std::size_t shape = 0; shape < shapes; ++shape) {
    outcomes[shape] = outcomes[sets.leader(shape)];
  }
  return {{frame, buffer_of(ends), buffer_of(pivots)},
          {buffer_of(std::span(outcomes).first(first.pivots.size())),
           buffer_of(std::span(outcomes).last(second.pivots.size()))}};
}

bool is_made_whole_by_last(std::span<const std::span<const Outcome>> joins, Outcome shape) {
  for (const std::span<const Outcome> outcomes : joins) {
    if (shape < 0) return false;
    if (shape >= std::ssize(outcomes)) throw InvalidInput("these are not the joins of that chunk");
    shape = outcomes[shape];
  }
  return shape == comes_out_whole;
}

}  // namespace transect::stream
