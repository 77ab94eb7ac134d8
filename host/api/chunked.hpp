#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "api/context_state.hpp"
#include "transect/segments.hpp"

namespace transect::detail {

/// One input of a row-by-row batch in host memory.
struct HostColumn {
  std::size_t item_size;
  /// The items, if they lie one after another. If not, `pack` copies some of them so that they do.
  const void* packed;
  std::function<void(std::size_t first, std::size_t count, void* out)> pack{};
};

template <class T>
HostColumn host_column(const Segments<T>& segments) {
  const SegmentColumns<T>& columns = segments.columns();
  return {sizeof(Segment<T>), columns.packed() ? columns.x0 : nullptr,
          [columns](std::size_t first, std::size_t count, void* out) {
            auto* copy = static_cast<Segment<T>*>(out);
            for (std::size_t i = 0; i < count; ++i) copy[i] = columns[first + i];
          }};
}

/// Part of a batch on the card.
struct Chunk {
  std::span<const void* const> inputs;
  void* out;
  std::size_t size;

  template <class T>
  [[nodiscard]] SegmentColumns<T> segments(std::size_t input) const {
    const auto* first = static_cast<const Segment<T>*>(inputs[input]);
    return DeviceSegments<T>(DeviceSpan(first, size)).columns();
  }
};

/// Takes a host batch through the GPU in chunks that fit its budget. Two streams take turns, so
/// that one's copies overlap the other's work. Returns when `out` is complete.
void run_in_chunks(ContextState& state, std::size_t size, std::span<const HostColumn> inputs,
                   void* out, std::size_t out_item_size,
                   const std::function<void(Gpu&, const Chunk&)>& queue_work);

}  // namespace transect::detail
