#pragma once

#include <cstdint>
#include <utility>

#include "layer.hpp"

// Small steps that the others are made of.
namespace transect::TRANSECT_KERNELS {

/// An array of `item(i)` for each i.
template <class T, class Item>
Scratch<T> tabulate(Stream& stream, std::size_t size, Item item) {
  Scratch<T> buffer = scratch<T>(stream, size);
  T* items = buffer.data();
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) { items[i] = item(i); });
  return buffer;
}

template <class T>
Scratch<T> filled(Stream& stream, std::size_t size, T value) {
  return tabulate<T>(stream, size, [=] TRANSECT_STEP(std::size_t) { return value; });
}

/// Item i owns the numbers from `starts[i]` up to `starts[i + 1]`.
template <class T>
struct Numbering {
  Scratch<T> starts;
  T total;
};

/// Gives each item `count(i)` consecutive numbers, in the order of the items. Waits for the total.
template <class T, class Count>
Numbering<T> number(Stream& stream, std::size_t size, Count count) {
  Scratch<T> starts = tabulate<T>(stream, size + 1, [=] TRANSECT_STEP(std::size_t i) {
    return i < size ? static_cast<T>(count(i)) : T{0};
  });
  prefix_sum(stream, starts.data(), size + 1);
  const T total = fetch(stream, starts.data() + size);
  return {std::move(starts), total};
}

/// An array of `item(i)` for each i that `keep(i)` holds for, in order. Waits for its size.
template <class T, class Keep, class Item>
Scratch<T> collect(Stream& stream, std::size_t size, Keep keep, Item item) {
  const Numbering<std::uint64_t> kept = number<std::uint64_t>(stream, size, keep);
  const std::uint64_t* starts = kept.starts.data();
  Scratch<T> buffer = scratch<T>(stream, kept.total);
  T* items = buffer.data();
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t i) {
    if (starts[i] != starts[i + 1]) items[starts[i]] = item(i);
  });
  return buffer;
}

/// The i that `keep(i)` holds for, in order. Waits for their number.
template <class T, class Keep>
Scratch<T> places(Stream& stream, std::size_t size, Keep keep) {
  return collect<T>(stream, size, keep, [] TRANSECT_STEP(std::size_t i) { return i; });
}

template <class Total, class Item>
Scratch<Total> fold_groups(Stream& stream, std::size_t size, Item item) {
  constexpr std::size_t group = 32;
  return tabulate<Total>(stream, (size + group - 1) / group, [=] TRANSECT_STEP(std::size_t part) {
    Total total;
    const std::size_t end = size - part * group < group ? size : (part + 1) * group;
    for (std::size_t i = part * group; i < end; ++i) total.add(item(i));
    return total;
  });
}

/// A `Total` to which each of at least one `item(i)` has been added. Waits for it.
template <class Total, class Item>
Total fold(Stream& stream, std::size_t size, Item item) {
  Scratch<Total> totals = fold_groups<Total>(stream, size, item);
  while (totals.size() > 1) {
    const Total* parts = totals.data();
    totals = fold_groups<Total>(stream, totals.size(),
                                [=] TRANSECT_STEP(std::size_t i) { return parts[i]; });
  }
  return fetch(stream, totals.data());
}

/// The least of the values that threads report, if any does.
class Report {
 public:
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  explicit Report(Stream& stream) : least_(filled(stream, 1, none)) {}

  /// For `atomic_min`.
  [[nodiscard]] std::uint64_t* slot() { return least_.data(); }
  /// Waits for the stream.
  [[nodiscard]] std::uint64_t read(Stream& stream) const { return fetch(stream, least_.data()); }

 private:
  Scratch<std::uint64_t> least_;
};

}  // namespace transect::TRANSECT_KERNELS
