#include "stream/open_ends.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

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

/// Disjoint sets of shapes. Each is known by its leader, who has the pivot that all its shapes
/// have.
class ShapeSets {
 public:
  ShapeSets(const OpenEnds& first, const OpenEnds& second)
      : above_(first.pivots.size() + second.pivots.size()),
        pivots_(first.pivots.begin(), first.pivots.end()) {
    std::iota(above_.begin(), above_.end(), 0);
    pivots_.insert(pivots_.end(), second.pivots.begin(), second.pivots.end());
  }

  [[nodiscard]] std::size_t size() const { return above_.size(); }
  [[nodiscard]] rules::GridPoint pivot(std::uint32_t shape) { return pivots_[leader(shape)]; }

  std::uint32_t leader(std::uint32_t shape) {
    while (above_[shape] != shape) shape = above_[shape] = above_[above_[shape]];
    return shape;
  }

  void unite(std::uint32_t one, std::uint32_t other) {
    if (pivot(one) != pivot(other)) pivots_[leader(one)] = rules::no_point;
    above_[leader(other)] = leader(one);
  }

 private:
  std::vector<std::uint32_t> above_;
  std::vector<rules::GridPoint> pivots_;
};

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
  ShapeSets sets(first, second);
  std::vector<OpenEnd> ends = all_ends(first, second);
  for (std::size_t i = 1; i < ends.size(); ++i) {
    if (!(ends[i - 1] < ends[i])) sets.unite(ends[i - 1].shape, ends[i].shape);
  }
  std::erase_if(ends, [&](const OpenEnd& end) { return !frame.on_seam(end.edge); });

  std::vector<Fate> fates(sets.size());
  for (std::uint32_t shape = 0; shape < sets.size(); ++shape) {
    fates[shape] = sets.pivot(shape) == rules::no_point ? comes_out_whole : is_dropped;
  }
  std::vector<rules::GridPoint> pivots;
  for (OpenEnd& end : ends) {
    Fate& fate = fates[sets.leader(end.shape)];
    if (fate < 0) {
      fate = static_cast<Fate>(pivots.size());
      pivots.push_back(sets.pivot(end.shape));
    }
    end.shape = fate;
  }
  for (std::uint32_t shape = 0; shape < sets.size(); ++shape) {
    fates[shape] = fates[sets.leader(shape)];
  }
  return {{frame, buffer_of(ends), buffer_of(pivots)},
          {buffer_of(std::span(fates).first(first.pivots.size())),
           buffer_of(std::span(fates).last(second.pivots.size()))}};
}

}  // namespace transect::stream
