#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "backend/gpu.hpp"
#include "runtime/workers.hpp"
#include "transect/segments.hpp"

namespace transect::detail {

/// An array in host memory.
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

/// Moves host memory to and from one GPU. Each call comes after the work that is queued on the
/// context's stream, and returns when it is complete.
///
/// The card reaches only pinned memory at the bus's full rate, and one core cannot fill that as
/// fast. So other memory goes in parts through *lanes*, each a stream with a pinned buffer. Every
/// thread has two, and fills or empties one while the card works on the other.
class Bus {
 public:
  Bus(std::shared_ptr<Gpu> gpu, const Workers& workers, bool timed);

  void upload(void* to, const HostColumn& from, std::size_t count);
  void download(void* to, const void* from, std::size_t bytes);

  /// Takes a row-by-row batch through the GPU in chunks that fit its budget. `queue_work` is called
  /// from several threads.
  void run_in_chunks(std::size_t size, std::span<const HostColumn> inputs, void* out,
                     std::size_t out_item_size,
                     const std::function<void(Gpu&, const Chunk&)>& queue_work);

  void release_idle_lanes();
  [[nodiscard]] TransferTimes transfer_times() const;

 private:
  struct Lane {
    std::shared_ptr<Gpu> gpu;
    std::shared_ptr<std::byte> pinned;
  };
  class BorrowedLane;

  /// How a job is shared out: each part has `length` items, but for the last.
  struct Parts {
    std::size_t size;
    std::size_t length;
    std::size_t threads;
  };
  using PartStep = std::function<void(const Lane&, std::size_t first, std::size_t count)>;

  [[nodiscard]] Parts parts_of(std::size_t size, std::size_t item_size, std::size_t room) const;
  /// `start` queues a part on a lane, and `finish` follows when the lane has done it.
  void in_parts(const Parts& parts, const PartStep& start, const PartStep& finish);
  /// Runs `copy()`. If transfers are timed, it waits before and after. So many threads do likewise.
  void timed(Gpu& stream, double TransferTimes::* total, std::size_t threads,
             const std::function<void()>& copy);

  std::shared_ptr<Gpu> gpu_;
  const Workers& workers_;
  bool timed_;
  mutable std::mutex mutex_;
  std::vector<Lane> idle_lanes_;
  TransferTimes transfer_times_;
};

}  // namespace transect::detail
