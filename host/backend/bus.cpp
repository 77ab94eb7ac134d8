#include "backend/bus.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <optional>

namespace transect::detail {
namespace {

/// 80 µs of PCIe 5, beside which the calls that queue a part cost little.
constexpr std::size_t lane_bytes = std::size_t{4} << 20;
/// Waking another thread costs as much as copying this. Less is left to the driver's own staging.
constexpr std::size_t least_part_bytes = std::size_t{256} << 10;
/// More only queue for the host's memory.
constexpr std::size_t most_threads = 8;

/// Queues items for upload, by way of `staging` unless the card can read them where they are.
void queue_upload(Gpu& gpu, void* to, const HostColumn& from, std::size_t first, std::size_t count,
                  std::byte* staging) {
  const std::size_t bytes = count * from.item_size;
  if (from.packed == nullptr) {
    from.pack(first, count, staging);
    return gpu.upload(to, staging, bytes);
  }
  const void* items = static_cast<const std::byte*>(from.packed) + first * from.item_size;
  gpu.upload(to, staging != nullptr ? std::memcpy(staging, items, bytes) : items, bytes);
}

}  // namespace

/// A lane, and the part that is under way on it.
class Bus::BorrowedLane {
 public:
  explicit BorrowedLane(Bus& bus) : bus_(bus) {
    if (const std::scoped_lock lock(bus.mutex_); !bus.idle_lanes_.empty()) {
      lane_ = std::move(bus.idle_lanes_.back());
      bus.idle_lanes_.pop_back();
      return;
    }
    lane_ = {bus.gpu_->fork(), bus.gpu_->allocate_pinned(lane_bytes)};
  }
  BorrowedLane(const BorrowedLane&) = delete;
  BorrowedLane& operator=(const BorrowedLane&) = delete;

  ~BorrowedLane() {
    // After an error, too, no copy may go on using host memory.
    if (count_ != 0) lane_.gpu->synchronize_quietly();
    const std::scoped_lock lock(bus_.mutex_);
    bus_.idle_lanes_.push_back(std::move(lane_));
  }

  void start(const PartStep& step, std::size_t first, std::size_t count) {
    first_ = first;
    count_ = count;
    step(lane_, first, count);
  }

  void finish(const PartStep& step) {
    if (count_ == 0) return;
    lane_.gpu->synchronize();
    step(lane_, first_, std::exchange(count_, 0));
  }

 private:
  Bus& bus_;
  Lane lane_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

Bus::Bus(std::shared_ptr<Gpu> gpu, const Workers& workers, bool timed)
    : gpu_(std::move(gpu)), workers_(workers), timed_(timed) {}

Bus::Parts Bus::parts_of(std::size_t size, std::size_t item_size, std::size_t room) const {
  const std::size_t threads =
      std::clamp<std::size_t>(std::min(size * item_size, room / 2) / least_part_bytes, 1,
                              std::min<std::size_t>(workers_.threads(), most_threads));
  // Four parts for each thread let even a short job overlap its copies.
  const std::size_t bytes =
      std::clamp(size * item_size / (4 * threads), least_part_bytes, lane_bytes);
  return {size, std::max<std::size_t>(std::min(bytes, room / (2 * threads)) / item_size, 1),
          threads};
}

void Bus::in_parts(const Parts& parts, const PartStep& start, const PartStep& finish) {
  // The lanes know nothing of what is queued on the context's stream.
  gpu_->synchronize();
  std::atomic<std::size_t> taken = 0;
  workers_.for_each(parts.threads, [&](std::size_t) {
    std::array<std::optional<BorrowedLane>, 2> lanes;
    std::size_t turn = 0;
    for (std::size_t first = 0; (first = taken.fetch_add(parts.length)) < parts.size; turn ^= 1) {
      check_interrupt();
      if (!lanes[turn]) lanes[turn].emplace(*this);
      lanes[turn]->finish(finish);
      lanes[turn]->start(start, first, std::min(parts.length, parts.size - first));
    }
    for (const std::size_t lane : {turn, turn ^ 1}) {
      if (lanes[lane]) lanes[lane]->finish(finish);
    }
  });
}

void Bus::upload(void* to, const HostColumn& from, std::size_t count) {
  const std::size_t bytes = count * from.item_size;
  if (bytes == 0) return;
  timed(*gpu_, &TransferTimes::upload, 1, [&] {
    if (from.packed != nullptr &&
        (bytes <= least_part_bytes || gpu_->is_pinned(from.packed, bytes))) {
      gpu_->upload(to, from.packed, bytes);
      return gpu_->synchronize();
    }
    in_parts(
        parts_of(count, from.item_size, ~std::size_t{0}),
        [&](const Lane& lane, std::size_t first, std::size_t some) {
          queue_upload(*lane.gpu, static_cast<std::byte*>(to) + first * from.item_size, from, first,
                       some, lane.pinned.get());
        },
        [](const Lane&, std::size_t, std::size_t) {});
  });
}

void Bus::download(void* to, const void* from, std::size_t bytes) {
  if (bytes == 0) return;
  timed(*gpu_, &TransferTimes::download, 1, [&] {
    if (bytes <= least_part_bytes || gpu_->is_pinned(to, bytes)) {
      gpu_->download(to, from, bytes);
      return gpu_->synchronize();
    }
    in_parts(
        parts_of(bytes, 1, ~std::size_t{0}),
        [&](const Lane& lane, std::size_t first, std::size_t some) {
          lane.gpu->download(lane.pinned.get(), static_cast<const std::byte*>(from) + first, some);
        },
        [&](const Lane& lane, std::size_t first, std::size_t some) {
          std::memcpy(static_cast<std::byte*>(to) + first, lane.pinned.get(), some);
        });
  });
}

void Bus::run_in_chunks(std::size_t size, std::span<const HostColumn> inputs, void* out,
                        std::size_t out_item_size,
                        const std::function<void(Gpu&, const Chunk&)>& queue_work) {
  if (size == 0) return;
  std::size_t in_item_size = 0;
  std::vector<bool> staged;
  for (const HostColumn& input : inputs) {
    in_item_size += input.item_size;
    staged.push_back(input.packed == nullptr ||
                     !gpu_->is_pinned(input.packed, size * input.item_size));
  }
  const bool out_is_staged = !gpu_->is_pinned(out, size * out_item_size);
  const Parts parts = parts_of(size, in_item_size + out_item_size, gpu_->account()->spare_bytes());
  const auto place_of = [&](std::size_t first) {
    return static_cast<std::byte*>(out) + first * out_item_size;
  };

  // A lane's buffer holds the inputs one after another, and then the results.
  const auto start = [&](const Lane& lane, std::size_t first, std::size_t count) {
    std::vector<DeviceBuffer<std::byte>> copies;
    std::vector<const void*> addresses;
    timed(*lane.gpu, &TransferTimes::upload, parts.threads, [&] {
      std::byte* staging = lane.pinned.get();
      for (std::size_t i = 0; i < inputs.size(); staging += copies[i++].size()) {
        void* copy = copies.emplace_back(lane.gpu, count * inputs[i].item_size).data();
        addresses.push_back(copy);
        queue_upload(*lane.gpu, copy, inputs[i], first, count, staged[i] ? staging : nullptr);
      }
    });
    DeviceBuffer<std::byte> results(lane.gpu, count * out_item_size);
    queue_work(*lane.gpu, {addresses, results.data(), count});
    timed(*lane.gpu, &TransferTimes::download, parts.threads, [&] {
      lane.gpu->download(out_is_staged ? lane.pinned.get() + count * in_item_size : place_of(first),
                         results.data(), results.size());
    });
  };
  in_parts(parts, start, [&](const Lane& lane, std::size_t first, std::size_t count) {
    if (!out_is_staged) return;
    timed(*lane.gpu, &TransferTimes::download, parts.threads, [&] {
      std::memcpy(place_of(first), lane.pinned.get() + count * in_item_size, count * out_item_size);
    });
  });
}

void Bus::timed(Gpu& stream, double TransferTimes::* total, std::size_t threads,
                const std::function<void()>& copy) {
  if (!timed_) return copy();
  stream.synchronize();
  const auto start = std::chrono::steady_clock::now();
  copy();
  stream.synchronize();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const std::scoped_lock lock(mutex_);
  transfer_times_.*total += elapsed.count() / static_cast<double>(threads);
}

void Bus::release_idle_lanes() {
  const std::scoped_lock lock(mutex_);
  idle_lanes_.clear();
}

TransferTimes Bus::transfer_times() const {
  const std::scoped_lock lock(mutex_);
  return transfer_times_;
}

}  // namespace transect::detail
