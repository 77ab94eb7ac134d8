#include "api/chunked.hpp"

#include <algorithm>
#include <deque>
#include <vector>

namespace transect::detail {
namespace {

/// A stream, and room on both sides of the bus for one chunk.
class Lane {
 public:
  Lane(std::shared_ptr<Gpu> gpu, std::span<const HostColumn> inputs, std::size_t out_item_size,
       std::size_t capacity)
      : gpu_(std::move(gpu)), inputs_(inputs), out_(gpu_, capacity * out_item_size) {
    for (const HostColumn& input : inputs) {
      on_device_.emplace_back(gpu_, capacity * input.item_size);
      addresses_.push_back(on_device_.back().data());
      packed_.emplace_back(input.packed == nullptr ? capacity * input.item_size : 0);
    }
  }
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  /// After an error, too, no copy may go on using host memory.
  ~Lane() {
    try {
      gpu_->synchronize();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the first error is on its way up.
    }
  }

  [[nodiscard]] Gpu& gpu() const { return *gpu_; }
  [[nodiscard]] Chunk chunk(std::size_t size) { return {addresses_, out_.data(), size}; }

  void upload(std::size_t first, std::size_t count) {
    const auto needs_packing = [](const HostColumn& input) { return input.packed == nullptr; };
    if (std::ranges::any_of(inputs_, needs_packing)) gpu_->synchronize();
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const HostColumn& input = inputs_[i];
      const std::byte* from = packed_[i].data();
      if (needs_packing(input)) {
        input.pack(first, count, packed_[i].data());
      } else {
        from = static_cast<const std::byte*>(input.packed) + first * input.item_size;
      }
      gpu_->upload(on_device_[i].data(), from, count * input.item_size);
    }
  }

  void download(std::byte* to, std::size_t bytes) { gpu_->download(to, out_.data(), bytes); }

 private:
  std::shared_ptr<Gpu> gpu_;
  std::span<const HostColumn> inputs_;
  DeviceBuffer<std::byte> out_;
  std::vector<DeviceBuffer<std::byte>> on_device_;
  std::vector<const void*> addresses_;
  std::vector<Buffer<std::byte>> packed_;
};

}  // namespace

void run_in_chunks(ContextState& state, std::size_t size, std::span<const HostColumn> inputs,
                   void* out, std::size_t out_item_size,
                   const std::function<void(Gpu&, const Chunk&)>& queue_work) {
  constexpr std::size_t most_chunk_bytes = std::size_t{32} << 20;  // A millisecond on the bus.
  if (size == 0) return;
  const std::shared_ptr<Gpu>& gpu = state.gpu();
  std::size_t item_size = out_item_size;
  for (const HostColumn& input : inputs) item_size += input.item_size;
  const DeviceBudget& budget = *gpu->budget();
  const std::size_t spare = budget.limit - std::min(budget.limit, budget.held.load());
  const std::size_t capacity =
      std::clamp<std::size_t>(std::min(most_chunk_bytes, spare / 2) / item_size, 1, size);

  // The caller's earlier work may still be writing the input, and the second stream cannot know.
  gpu->synchronize();
  std::deque<Lane> lanes;
  lanes.emplace_back(gpu, inputs, out_item_size, capacity);
  if (capacity < size) lanes.emplace_back(gpu->fork(), inputs, out_item_size, capacity);

  // A copy to pageable memory blocks, so each chunk comes back after the next one has been queued.
  const std::size_t chunks = (size + capacity - 1) / capacity;
  const auto count = [&](std::size_t chunk) { return std::min(capacity, size - chunk * capacity); };
  for (std::size_t step = 0; step <= chunks; ++step) {
    if (step < chunks) {
      Lane& lane = lanes[step % 2];
      state.transfer(lane.gpu(), &TransferTimes::upload,
                     [&] { lane.upload(step * capacity, count(step)); });
      queue_work(lane.gpu(), lane.chunk(count(step)));
    }
    if (step > 0) {
      Lane& lane = lanes[(step - 1) % 2];
      std::byte* to = static_cast<std::byte*>(out) + (step - 1) * capacity * out_item_size;
      state.transfer(lane.gpu(), &TransferTimes::download,
                     [&] { lane.download(to, count(step - 1) * out_item_size); });
    }
  }
  for (const Lane& lane : lanes) lane.gpu().synchronize();
}

}  // namespace transect::detail
