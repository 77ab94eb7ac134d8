#pragma once

#include <algorithm>
#include <cstddef>

#include "cpu/vectorised.hpp"
#include "cpu/workers.hpp"
#include "transect/rules/sides.hpp"

// Row-by-row batches go through the CPU in blocks: a vector loop tries a rule on the whole block,
// and the items that it leaves undecided are then settled one by one.
namespace transect::cpu {

/// Small enough that a block's input, scratch and output stay in the first-level cache.
inline constexpr std::size_t block_size = 128;

/// Calls `body(first, count)` for each block of a batch, on all threads, vectorised.
template <class Body>
void for_blocks(const Workers& workers, std::size_t size, const Body& body) {
  constexpr std::size_t grain = 64 * block_size;  // Some 10 us, well above the cost of a task.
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

template <class Word>
std::size_t count_undecided(const Word* answers, std::size_t count) {
  Word total = 0;
  for (std::size_t i = 0; i < count; ++i) total += answers[i] == rules::undecided ? 1 : 0;
  return static_cast<std::size_t>(total);
}

/// Whether a second vector pass over a block costs less than settling its undecided items singly.
inline bool worth_another_pass(std::size_t undecided, std::size_t count) {
  return undecided * 16 > count;
}

}  // namespace transect::cpu
