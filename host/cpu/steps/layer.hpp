#pragma once

#include <algorithm>
#include <memory>

#include "cpu/spill.hpp"
#include "cpu/steps/intrinsics.hpp"
#include "cpu/workers.hpp"
#include "sorted.hpp"
#include "transect/buffer.hpp"

// The launch layer for the CPU. Closing polygons and tracing iso functions have no sequential form
// that is much better than the GPU's, so the CPU runs those steps of kernels/ as they are.
#define TRANSECT_KERNELS cpu::steps

namespace transect::cpu::steps {

struct Stream {
  const Workers& workers;
  /// If set, large arrays lie in its files, and steps run on one thread and keep it informed.
  Spill* spill = nullptr;

  void note_progress() const {
    if (spill != nullptr) spill->note_progress();
  }
};

template <class T>
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Stream& stream, std::size_t size) : size_(size) {
    if (stream.spill != nullptr && size * sizeof(T) >= Spill::smallest_array) {
      on_disk_ = stream.spill->map(size * sizeof(T));
    } else {
      in_memory_ = Buffer<T>(size);
    }
  }

  [[nodiscard]] std::size_t size() const { return data() != nullptr ? size_ : 0; }
  [[nodiscard]] T* data() { return on_disk_ ? static_cast<T*>(on_disk_.get()) : in_memory_.data(); }
  [[nodiscard]] const T* data() const {
    return on_disk_ ? static_cast<const T*>(on_disk_.get()) : in_memory_.data();
  }

 private:
  Buffer<T> in_memory_;
  std::shared_ptr<void> on_disk_;
  std::size_t size_ = 0;
};

template <class T>
using Result = Buffer<T>;
template <template <template <class> class> class Shapes>
using ResultOf = Shapes<Buffer>;

template <class T>
Scratch<T> scratch(Stream& stream, std::size_t size) {
  return {stream, size};
}

template <class T>
Result<T> result(Stream& /*stream*/, std::size_t size) {
  return Result<T>(size);
}

template <class T>
T fetch(Stream& /*stream*/, const T* value) {
  return *value;
}

/// As many as keep a pass's arrays in the threads' second-level caches.
inline std::size_t items_per_pass(const Stream& stream) {
  return (std::size_t{1} << 15) * stream.workers.threads();
}

/// Calls `body(first, last)` on ranges that cover [0, size).
template <class Body>
void for_ranges(Stream& stream, std::size_t size, const Body& body) {
  constexpr std::size_t grain = 4096;
  const auto in_pieces = [&](std::size_t first, std::size_t last) {
    const std::size_t piece = stream.spill != nullptr ? Spill::items_per_note : last - first;
    for (; first < last; first += piece) {
      body(first, std::min(first + piece, last));
      stream.note_progress();
    }
  };
  stream.workers.for_ranges(size, stream.spill != nullptr ? size : grain, in_pieces);
}

template <class Step>
void for_each(Stream& stream, std::size_t size, const Step& step) {
  for_ranges(stream, size, [&](std::size_t first, std::size_t last) {
    Step own = step;  // A copy that no store can reach stays in registers.
    for (std::size_t i = first; i < last; ++i) own(i);
  });
}

template <class Offset, class Step>
void for_each_run(Stream& stream, const Offset* starts, std::size_t owners, std::size_t total,
                  const Step& step) {
  for_ranges(stream, total, [&](std::size_t first, std::size_t last) {
    Step own = step;
    first += starts[0];
    last += starts[0];
    for (std::size_t owner = owner_of(starts, owners, first); first < last; ++owner) {
      const std::size_t end = std::min(static_cast<std::size_t>(starts[owner + 1]), last);
      if (first < end) own(owner, first, end);
      first = end;
    }
  });
}

template <class T>
void prefix_sum(Stream& stream, T* values, std::size_t size) {
  constexpr std::size_t piece = 1 << 16;
  T sum = 0;
  for (std::size_t first = 0; first < size; first += piece) {
    for (std::size_t i = first; i < std::min(first + piece, size); ++i) {
      const T count = values[i];
      values[i] = sum;
      sum += count;
    }
    stream.note_progress();
  }
}

void sort(Stream& stream, SortKey* keys, std::size_t size);

}  // namespace transect::cpu::steps
