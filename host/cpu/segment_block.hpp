#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "cpu/columns.hpp"
#include "cpu/select.hpp"
#include "runtime/workers.hpp"
#include "transect/rules/sides.hpp"
#include "transect/vectorised.hpp"

// Row-by-row batches go through the CPU in blocks: a vector loop tries a rule on the whole block,
// the items that it leaves undecided get a second loop with more effort, and the rest are settled
// one by one. Each item so gets its answer from the same level as it would on a GPU, or from one
// that gives the same bits.
namespace transect::cpu {

/// Small enough that a block's input, scratch and output stay in the first-level cache.
inline constexpr std::size_t block_size = 256;

template <class T>
using BlockColumns = Columns<T, block_size>;

/// Fewer items than this are not worth a vector loop.
inline constexpr std::size_t fewest_for_vectors = 3;

/// Calls `body(first, count)` for each block of a batch, on all threads, vectorised.
template <class Body>
void for_blocks(const Workers& workers, std::size_t size, const Body& body) {
  constexpr std::size_t grain = 32 * block_size;  // Some 10 us, well above the cost of a task.
  workers.for_ranges(size, grain, [&](std::size_t begin, std::size_t end) {
    vectorised(workers.instruction_set(), [&] {
      for (std::size_t first = begin; first < end; first += block_size) {
        body(first, std::min(block_size, end - first));
      }
    });
  });
}

/// A block of segments as a plain array: the caller's own if it is one, else a copy.
template <class T>
class SegmentBlock {
 public:
  SegmentBlock(const SegmentColumns<T>& columns, std::size_t first, std::size_t count) {
    if (columns.packed()) {
      data_ = reinterpret_cast<const Segment<T>*>(columns.x0) + first;
    } else {
      for (std::size_t i = 0; i < count; ++i) copy_[i] = columns[first + i];
    }
  }
  SegmentBlock(const SegmentBlock&) = delete;
  SegmentBlock& operator=(const SegmentBlock&) = delete;

  [[nodiscard]] const Segment<T>* data() const { return data_; }

 private:
  alignas(64) Segment<T> copy_[block_size];
  const Segment<T>* data_ = copy_;
};

/// Calls `step(i)` in vector loops up to a padded count. Between them it starts to fetch the items
/// of the next block of each array, so that memory does not idle while they compute.
template <class Step, class... Items>
void for_rows_fetching(std::size_t count, const Step& step, const Items*... blocks) {
  constexpr std::size_t rows = BlockColumns<float>::vector_rows;
  for (std::size_t first = 0; first < count; first += rows) {
    [[maybe_unused]] const auto fetch = [first]<class Item>(const Item* block) {
      // As a number, since the address may lie past the array.
      const auto start =
          reinterpret_cast<std::uintptr_t>(block) + (block_size + first) * sizeof(Item);
      for (std::size_t offset = 0; offset < rows * sizeof(Item); offset += 64) {
        __builtin_prefetch(
            reinterpret_cast<const void*>(start + offset));  // NOLINT(*-no-int-to-ptr)
      }
    };
    (fetch(blocks), ...);
#pragma GCC unroll 1
    for (std::size_t i = 0; i < rows; ++i) step(first + i);
  }
}

inline constexpr auto in_order = [](std::size_t k) { return k; };

/// The items of a block that a rule has left undecided.
class Undecided {
 public:
  /// All of them.
  explicit Undecided(std::size_t count) : size_(count) { std::iota(items_, items_ + count, 0); }

  /// `answers` has room for a whole block.
  template <class Answer>
  Undecided(Answer* answers, std::size_t count) {
    const std::size_t tested = (count + select_width - 1) / select_width * select_width;
    std::fill(answers + count, answers + tested, Answer{0});
    size_ = select(count, [&](std::size_t i) { return answers[i] == rules::undecided; }, items_);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::uint32_t* begin() const { return items_; }
  [[nodiscard]] const std::uint32_t* end() const { return items_ + size_; }
  std::uint32_t operator()(std::size_t k) const { return items_[k]; }

  /// Takes what a further attempt at these items has left.
  void keep(const Undecided& left) {
    size_ = left.size_;
    for (std::size_t k = 0; k < size_; ++k) items_[k] = items_[left(k)];
  }

 private:
  std::uint32_t items_[select_room(block_size)];
  std::size_t size_;
};

}  // namespace transect::cpu
