#include "polygon/sweep_sort.hpp"

#include "polygon/box_about.hpp"
#include "runtime/bucket_sort.hpp"

namespace transect::polygon {
namespace {

constexpr auto swept_first = [](const NumberedPoint& a, const NumberedPoint& b) {
  return sweeps_before(a.point, b.point);
};

/// Empties so many buckets of equal height, and returns the function that picks one.
auto start_buckets(const Box& box, Index buckets, Array<Index>& bucket_end) {
  bucket_end.assign(buckets + 1, 0);
  const double scale = box.y1 > box.y0 ? buckets / (box.y1 - box.y0) : 0;
  return [scale, bottom = box.y0](const NumberedPoint& item) {
    return static_cast<Index>((item.point.y - bottom) * scale);
  };
}

template <class Item>
void sort_in_cache(const Item& item, const Box& box, Array<Index>& bucket_end,
                   std::span<NumberedPoint> out) {
  bucket_sort(item, start_buckets(box, 2 * static_cast<Index>(out.size()), bucket_end), bucket_end,
              out, swept_first);
}

}  // namespace

std::span<const NumberedPoint> SweepSorter::sort(Path points, const Workers* workers) {
  constexpr Index few = 10;
  constexpr Index slab = 2048;  // With its copy and buckets, a tenth of a second-level cache.
  const auto count = static_cast<Index>(points.size());
  const auto given = [points](std::size_t i) {
    return NumberedPoint{points[i], static_cast<Index>(i)};
  };
  sorted_.resize(count);
  if (count <= few) {
    for (Index i = 0; i < count; ++i) sorted_[i] = given(i);
    sort_by_insertion(sorted_.data(), sorted_.data(), count, swept_first);
    return sorted_;
  }
  if (count <= 8 * slab) {
    sort_in_cache(given, box_about(points), bucket_end_, sorted_);
    return sorted_;
  }
  distribute(given, start_buckets(box_about(points), count / slab, bucket_end_), bucket_end_,
             std::span(sorted_));
  const auto sort_slabs = [&](std::size_t first, std::size_t last) {
    Array<NumberedPoint> copy;
    Array<Index> bucket_end;
    for (std::size_t i = first; i < last; ++i) {
      const auto items =
          std::span(sorted_).first(bucket_end_[i]).subspan(i == 0 ? 0 : bucket_end_[i - 1]);
      check_interrupt();
      copy.clear();
      copy.append(items);
      sort_in_cache([&](std::size_t j) { return copy[j]; }, box_about(copy, &NumberedPoint::point),
                    bucket_end, items);
    }
  };
  share_out(workers, bucket_end_.size(), 1, sort_slabs);
  return sorted_;
}

}  // namespace transect::polygon
