#include "transect/device_memory.hpp"

#include <limits>
#include <string>

#include "backend/context_state.hpp"

namespace transect::detail {

DeviceAllocation::DeviceAllocation(std::shared_ptr<Gpu> gpu, std::size_t count,
                                   std::size_t item_size) {
  if (count == 0) return;
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / item_size) {
    throw OutOfDeviceMemory("out of device memory: no card holds " + std::to_string(count) +
                            " items");
  }
  const std::size_t bytes = count * item_size;
  DeviceAccount& account = *gpu->account();
  const std::size_t held = account.held.fetch_add(bytes);
  const bool affordable = held + bytes <= account.limit;
  void* data = nullptr;
  try {
    if (affordable) data = gpu->allocate(bytes);
    if (data == nullptr) {
      throw OutOfDeviceMemory(
          "out of device memory: " + std::to_string(bytes) + " bytes more, on top of " +
          std::to_string(held) + ", do not fit " +
          (affordable ? "on the card" : "the budget of " + std::to_string(account.limit)));
    }
  } catch (...) {
    account.held -= bytes;
    throw;
  }
  account.count(&GpuCounts::allocations);
  data_ = {data, Release{std::move(gpu), bytes, account.period}};
}

void DeviceAllocation::Release::operator()(void* data) const {
  gpu->release(data);
  DeviceAccount& account = *gpu->account();
  account.held -= bytes;
  if (account.period == period) account.count(&GpuCounts::scratch_bytes, bytes);
}

const std::shared_ptr<Gpu>& gpu_of(const Context& context) { return context.state().gpu(); }

void copy_to_device(const Context& context, void* to, const void* from, std::size_t bytes) {
  context.state().bus().upload(to, {1, from}, bytes);
}

void copy_to_host(const Context& context, void* to, const void* from, std::size_t bytes) {
  context.state().bus().download(to, from, bytes);
}

}  // namespace transect::detail
