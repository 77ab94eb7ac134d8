#pragma once

#include "kernels/primitives/numbering.hpp"
#include "transect/rules/location_tree.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// Points that go through a `LocationTree` in step, so that a CPU loads for all of them at once.
/// A GPU has its other threads for that.
class PointGroup {
 public:
  static constexpr int most = executor_memory == Memory::host ? 64 : 1;

  /// Finds the leaves of the points with these numbers.
  TRANSECT_STEP PointGroup(const rules::LocationTree& tree, const Point<double>* points,
                           const std::uint32_t* numbers, int size)
      : tree_(tree), numbers_(numbers), size_(size) {
    for (int i = 0; i < size; ++i) points_[i] = {points[numbers[i]]};
    rules::CellLink links[most];
    int active[most];
    int count = 0;
    for (int i = 0; i < size; ++i) {
      links[i] = tree.start(points_[i]);
      active[count] = i;
      count += links[i].kind() != rules::CellLink::leaf ? 1 : 0;
    }
    while (count > 0) {
      int left = 0;
      for (int j = 0; j < count; ++j) {
        const int i = active[j];
        links[i] = tree.below(links[i], points_[i]);
        active[left] = i;
        left += links[i].kind() != rules::CellLink::leaf ? 1 : 0;
      }
      count = left;
    }
    for (int i = 0; i < size; ++i) {
      leaves_[i] = tree.leaves + links[i].index();
      prefetch(*leaves_[i]);
    }
  }

  [[nodiscard]] TRANSECT_STEP int size() const { return size_; }
  [[nodiscard]] TRANSECT_STEP std::uint32_t number(int i) const { return numbers_[i]; }
  [[nodiscard]] TRANSECT_STEP const rules::Leaf& leaf(int i) const { return *leaves_[i]; }

  /// Calls `visit(i, polygon)` for each polygon with a border in point i's leaf that holds the
  /// point, lowest first, for as long as the call returns true.
  template <class Visit>
  TRANSECT_STEP void visit_borders(const Visit& visit) const {
    Point<int> places[most];
    std::uint32_t next[most];
    int active[most];
    int count = 0;
    for (int i = 0; i < size_; ++i) {
      next[i] = leaf(i).first_border;
      if (next[i] == leaf(i).last_border) continue;
      prefetch(tree_.borders[next[i]]);
      prefetch(tree_.borders[(next[i] + leaf(i).last_border) / 2]);
      prefetch(tree_.borders[leaf(i).last_border]);
      places[i] = rules::CellFrame(leaf(i).cell).whole_place(points_[i].point);
      active[count++] = i;
    }
    while (count > 0) {
      int left = 0;
      for (int j = 0; j < count; ++j) {
        const int i = active[j];
        next[i] = tree_.next_border(leaf(i), next[i], places[i]);
        prefetch(tree_.runs[tree_.borders[next[i]].first_run]);
        active[left] = i;
        left += next[i] < leaf(i).last_border ? 1 : 0;
      }
      for (int j = 0; executor_memory == Memory::host && j < left; ++j) load_edges(next[active[j]]);
      count = 0;
      for (int j = 0; j < left; ++j) {
        const int i = active[j];
        const std::uint32_t border = next[i]++;
        active[count] = i;
        const bool holds = tree_.holds(leaf(i), border, points_[i], places[i]);
        count += !holds || visit(i, std::uint32_t{tree_.borders[border].polygon}) ? 1 : 0;
      }
    }
  }

 private:
  /// GCC drops a call that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] TRANSECT_STEP void load_edges(std::uint32_t border) const {
    const rules::Border* const own = tree_.borders + border;
    for (std::uint32_t i = own[0].first_run; i < own[1].first_run; ++i) {
      prefetch(tree_.vertices[tree_.runs[i].first]);
      prefetch(tree_.vertices[tree_.runs[i].last]);
    }
  }

  const rules::LocationTree& tree_;
  const std::uint32_t* numbers_;
  int size_;
  rules::PlainPoint points_[most];
  const rules::Leaf* leaves_[most];
};

/// Calls `step(group)` on groups that have each of the points with these numbers once.
template <class Step>
void for_each_group(Executor& executor, rules::LocationTree tree, const Point<double>* points,
                    const std::uint32_t* numbers, std::size_t size, Step step) {
  // As one owner's items, the points are shared out in ranges of the length that suits the
  // executor.
  const auto ends =
      tabulate<std::uint64_t>(executor, 2, [=] TRANSECT_STEP(std::size_t i) { return i * size; });
  for_each_run(executor, ends.data(), 1, size,
               [=] TRANSECT_STEP(std::size_t /*owner*/, std::size_t first, std::size_t last) {
                 for (; first < last; first += PointGroup::most) {
                   const std::size_t count =
                       rules::lesser<std::size_t>(+PointGroup::most, last - first);
                   step(PointGroup(tree, points, numbers + first, static_cast<int>(count)));
                 }
               });
}

}  // namespace transect::TRANSECT_EXECUTOR
