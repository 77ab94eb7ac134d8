#include "polygon/sweep_sort.hpp"

#include <algorithm>

#include "polygon/box_about.hpp"

namespace transect::polygon {

// A distribution sort by height. Crowded buckets get a comparison sort, which bounds the worst
// case, and one pass of insertion finishes the others.
std::span<const NumberedPoint> SweepSorter::sort(Path points) {
  constexpr Index crowded = 24;
  const auto before = [](const NumberedPoint& a, const NumberedPoint& b) {
    return sweeps_before(a.point, b.point);
  };
  const Box box = box_about(points);
  const auto count = static_cast<Index>(points.size());
  const Index last_bucket = 2 * count;
  const double scale = box.y1 > box.y0 ? last_bucket / (box.y1 - box.y0) : 0;
  const auto bucket_of = [&](Index i) {
    return static_cast<Index>((points[i].y - box.y0) * scale);
  };
  bucket_end_.assign(last_bucket + 1, 0);
  for (Index i = 0; i < count; ++i) ++bucket_end_[bucket_of(i)];
  Index total = 0;
  Index fullest = 0;
  for (Index& end : bucket_end_) {
    fullest = std::max(fullest, end);
    total += std::exchange(end, total);
  }
  sorted_.resize(count);
  for (Index i = 0; i < count; ++i) sorted_[bucket_end_[bucket_of(i)]++] = {points[i], i};

  if (fullest > crowded) {
    Index start = 0;
    for (const Index end : bucket_end_) {
      if (end - start > crowded) std::sort(sorted_.begin() + start, sorted_.begin() + end, before);
      start = end;
    }
  }
  for (Index i = 1; i < count; ++i) {
    if (!before(sorted_[i], sorted_[i - 1])) continue;
    const NumberedPoint item = sorted_[i];
    Index place = i;
    for (; place > 0 && before(item, sorted_[place - 1]); --place) {
      sorted_[place] = sorted_[place - 1];
    }
    sorted_[place] = item;
  }
  return sorted_;
}

}  // namespace transect::polygon
