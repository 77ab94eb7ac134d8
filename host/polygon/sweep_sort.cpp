#include "polygon/sweep_sort.hpp"

#include <algorithm>

#include "polygon/box_about.hpp"

namespace transect::polygon {
namespace {

constexpr Index crowded = 24;

constexpr auto swept_first = [](const NumberedPoint& a, const NumberedPoint& b) {
  return sweeps_before(a.point, b.point);
};

/// Deals `item(i)` out into so many buckets of equal height, and returns the size of the fullest.
template <class Item>
Index distribute(const Item& item, const Box& box, Index buckets, Array<Index>& bucket_end,
                 std::span<NumberedPoint> out) {
  const double scale = box.y1 > box.y0 ? buckets / (box.y1 - box.y0) : 0;
  const auto bucket_of = [&, bottom = box.y0](Index i) {
    return static_cast<Index>((item(i).point.y - bottom) * scale);
  };
  bucket_end.assign(buckets + 1, 0);
  for (Index i = 0; i < std::ssize(out); ++i) ++bucket_end[bucket_of(i)];
  Index total = 0;
  Index fullest = 0;
  for (Index& end : bucket_end) {
    fullest = std::max(fullest, end);
    total += std::exchange(end, total);
  }
  for (Index i = 0; i < std::ssize(out); ++i) out[bucket_end[bucket_of(i)]++] = item(i);
  return fullest;
}

void sort_by_insertion(std::span<NumberedPoint> items) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    if (!swept_first(items[i], items[i - 1])) continue;
    const NumberedPoint item = items[i];
    std::size_t place = i;
    for (; place > 0 && swept_first(item, items[place - 1]); --place)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

/// Crowded buckets get a comparison sort, which bounds the worst case, and one pass of insertion
/// finishes the others.
template <class Item>
void sort_in_cache(const Item& item, const Box& box, Array<Index>& bucket_end,
                   std::span<NumberedPoint> out) {
  if (distribute(item, box, 2 * static_cast<Index>(out.size()), bucket_end, out) > crowded) {
    Index start = 0;
    for (const Index end : bucket_end) {
      if (end - start > crowded) std::sort(out.begin() + start, out.begin() + end, swept_first);
      start = end;
    }
  }
  sort_by_insertion(out);
}

}  // namespace

std::span<const NumberedPoint> SweepSorter::sort(Path points, const cpu::Workers* workers) {
  constexpr Index few = 10;
  constexpr Index slab = 2048;  // With its copy and buckets, a tenth of a second-level cache.
  const auto count = static_cast<Index>(points.size());
  const auto given = [points](Index i) { return NumberedPoint{points[i], i}; };
  sorted_.resize(count);
  if (count <= few) {
    for (Index i = 0; i < count; ++i) sorted_[i] = given(i);
    sort_by_insertion(sorted_);
    return sorted_;
  }
  if (count <= 8 * slab) {
    sort_in_cache(given, box_about(points), bucket_end_, sorted_);
    return sorted_;
  }
  distribute(given, box_about(points), count / slab, bucket_end_, sorted_);
  const auto sort_slabs = [&](std::size_t first, std::size_t last) {
    Array<NumberedPoint> copy;
    Array<Index> bucket_end;
    for (std::size_t i = first; i < last; ++i) {
      const auto items =
          std::span(sorted_).first(bucket_end_[i]).subspan(i == 0 ? 0 : bucket_end_[i - 1]);
      copy.clear();
      copy.append(items);
      sort_in_cache([&](Index j) { return copy[j]; }, box_about(copy, &NumberedPoint::point),
                    bucket_end, items);
    }
  };
  share_out(workers, bucket_end_.size(), 1, sort_slabs);
  return sorted_;
}

}  // namespace transect::polygon
