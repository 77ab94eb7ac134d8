#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include "transect/device_memory.hpp"
#include "transect/rules/geometry.hpp"

namespace transect {

/// A view of a batch of segments, which it does not own. Use `Segments` or `DeviceSegments`.
///
/// Any finite float32 is a valid coordinate. A valid float64 is 0 or has a magnitude within
/// 2^-200..2^200.
template <class T, Memory Where>
class BasicSegments {
  using Span = SpanIn<Where, const Segment<T>>;

 public:
  /// From an array of `Segment<T>`: a vector, span or buffer.
  template <std::convertible_to<Span> Array>
  BasicSegments(const Array& segments) {
    const Span span = segments;
    size_ = span.size();
    if (size_ != 0) {
      const T* first = reinterpret_cast<const T*>(span.data());
      columns_ = {first, first + 1, first + 2, first + 3, 4};
    }
  }

  /// From strided coordinates, read in place. For xyz vertices p and q seen from above:
  /// `Segments<float>({p, p + 2, q, q + 2, 3}, count)`.
  BasicSegments(const SegmentColumns<T>& columns, std::size_t size)
      : columns_(columns), size_(size) {}

  [[nodiscard]] const SegmentColumns<T>& columns() const { return columns_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  SegmentColumns<T> columns_;
  std::size_t size_ = 0;
};

template <class T>
using Segments = BasicSegments<T, Memory::host>;
template <class T>
using DeviceSegments = BasicSegments<T, Memory::device>;

}  // namespace transect
