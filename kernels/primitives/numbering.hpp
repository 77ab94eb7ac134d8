#pragma once

#include <cstdint>
#include <tuple>
#include <utility>

#include "kernels/executor.hpp"

// Small steps that the others are made of.
namespace transect::TRANSECT_EXECUTOR {

/// Waits for the stream, and fetches one value.
template <class T>
T fetch(Executor& executor, const T* on_device) {
  return std::get<0>(fetch_all(executor, on_device));
}

/// A number of items of which the host may know only a bound.
struct Size {
  std::size_t most;
  const std::uint32_t* exact = nullptr;  ///< Null if `most` is exact. On the CPU it always is.

  [[nodiscard]] TRANSECT_RULE std::size_t get() const {
    return executor_memory == Memory::host || exact == nullptr ? most : *exact;
  }
};

/// Threads past the exact size return at once.
template <class Step>
void for_each(Executor& executor, Size size, Step step) {
  for_each(executor, size.most, [=] TRANSECT_STEP(std::size_t i) {
    if (executor_memory == Memory::host || i < size.get()) step(i);
  });
}

/// An array of `item(i)` for each i.
template <class T, class Item>
Scratch<T> tabulate(Executor& executor, std::size_t size, Item item) {
  Scratch<T> buffer = scratch<T>(executor, size);
  T* items = buffer.data();
  for_each(executor, size, [=] TRANSECT_STEP(std::size_t i) { items[i] = item(i); });
  return buffer;
}

template <class T>
Scratch<T> filled(Executor& executor, std::size_t size, T value) {
  return tabulate<T>(executor, size, [=] TRANSECT_STEP(std::size_t) { return value; });
}

/// Gives each item `count(i)` consecutive numbers, in the order of the items. Item i owns those
/// from `starts[i]` up to `starts[i + 1]`. T has 32 or 64 unsigned bits.
template <class T, class Count>
Scratch<T> number(Executor& executor, std::size_t size, Count count) {
  Scratch<T> starts = scratch<T>(executor, size + 1);
  scan(executor, size, count, starts.data());
  return starts;
}

/// The same for counts that a step has written, in place. The array's last entry is not read.
template <class T>
void number_in_place(Executor& executor, Scratch<T>& counts) {
  T* values = counts.data();
  scan(executor, counts.size() - 1, [=] TRANSECT_STEP(std::size_t i) { return values[i]; }, values);
}

/// Where the total of a numbering lies.
template <class T>
const T* total_of(const Scratch<T>& starts) {
  return starts.data() + starts.size() - 1;
}

/// Two counts in one word, so that one scan numbers both. Neither's total reaches 2^32.
TRANSECT_RULE std::uint64_t both_counts(std::uint32_t high, std::uint32_t low) {
  return std::uint64_t{high} << 32 | low;
}
TRANSECT_RULE std::uint32_t high_count(std::uint64_t both) { return both >> 32; }
TRANSECT_RULE std::uint32_t low_count(std::uint64_t both) {
  return static_cast<std::uint32_t>(both);
}

/// The i that `keep(i)` holds for, in order. There are fewer than 2^32 to choose from.
class Selection {
 public:
  Selection() = default;
  template <class Keep>
  Selection(Executor& executor, std::size_t size, const Keep& keep)
      : count_(scratch<std::uint32_t>(executor, 1)),
        places_(selected(executor, size, keep, count_.data())) {}

  [[nodiscard]] const std::uint32_t* places() const { return places_.data(); }
  /// For `fetch`.
  [[nodiscard]] const std::uint32_t* count() const { return count_.data(); }
  [[nodiscard]] Size size() const { return {places_.size(), count_.data()}; }

 private:
  Scratch<std::uint32_t> count_;
  Scratch<std::uint32_t> places_;
};

/// One `Total`, to which each of at least one `item(i)` has been added.
template <class Total, class Item>
Scratch<Total> fold(Executor& executor, std::size_t size, Item item) {
  Scratch<Total> total = scratch<Total>(executor, 1);
  reduce(executor, size, item, total.data());
  return total;
}

/// Slots, each with the least of the values that threads report to it, if any does.
class Report {
 public:
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  explicit Report(Executor& executor, std::size_t slots = 1)
      : least_(filled(executor, slots, none)) {}

  /// For `atomic_min` and `fetch`.
  [[nodiscard]] std::uint64_t* slot(std::size_t i = 0) { return least_.data() + i; }

 private:
  Scratch<std::uint64_t> least_;
};

}  // namespace transect::TRANSECT_EXECUTOR
