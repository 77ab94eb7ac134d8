#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>

#include "runtime/interrupt.hpp"

// Distribution sorts. `item(i)` gives the unsorted items, `bucket_of` never falls as they rise, and
// `ends` has a count for each bucket, zero at first.
namespace transect {

/// The most items of one bucket that are left to insertion.
inline constexpr std::size_t short_range = 24;

/// Linear if no item is farther than `short_range` from its place. The ranges may be the same.
template <class T, class Before>
void sort_by_insertion(const T* from, T* to, std::size_t size, const Before& is_before) {
  for (std::size_t i = 0; i < size; ++i) {
    const T item = from[i];
    std::size_t place = i;
    for (; place > 0 && is_before(item, to[place - 1]); --place) to[place] = to[place - 1];
    to[place] = item;
  }
}

/// Deals the items out, leaves the end of each bucket in `ends`, and returns the fullest's size.
template <class T, class Item, class Bucket, class Counts>
std::size_t distribute(const Item& item, const Bucket& bucket_of, Counts& ends, std::span<T> out) {
  for (std::size_t i = 0; i < out.size(); ++i) ++ends[bucket_of(item(i))];
  typename Counts::value_type total = 0;
  typename Counts::value_type fullest = 0;
  for (auto& end : ends) {
    fullest = std::max(fullest, end);
    total += std::exchange(end, total);
  }
  for (std::size_t i = 0; i < out.size(); ++i) {
    check_interrupt_at(i);
    out[ends[bucket_of(item(i))]++] = item(i);
  }
  return fullest;
}

/// Crowded buckets get a comparison sort, which bounds the worst case, and one pass of insertion
/// finishes the others.
template <class T, class Item, class Bucket, class Counts, class Before>
void bucket_sort(const Item& item, const Bucket& bucket_of, Counts& ends, std::span<T> out,
                 const Before& is_before) {
  if (distribute(item, bucket_of, ends, out) > short_range) {
    std::size_t start = 0;
    for (const std::size_t end : ends) {
      if (end - start > short_range) std::sort(out.begin() + start, out.begin() + end, is_before);
      start = end;
    }
  }
  sort_by_insertion(out.data(), out.data(), out.size(), is_before);
}

}  // namespace transect
