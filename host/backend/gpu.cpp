#include "backend/gpu.hpp"

#include <pthread.h>

#include <cstring>

#include "transect/error.hpp"

namespace transect::detail {
namespace {

std::atomic<bool> forked = false;

}  // namespace

void watch_for_forks() {
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] { forked = true; });
}

bool is_forked() { return forked.load(std::memory_order_relaxed); }

GpuCounts DeviceAccount::take_counts() {
  ++period;
  const auto take = [](std::size_t& count) { return std::atomic_ref(count).exchange(0); };
  return {take(counts_.launches), take(counts_.algorithms), take(counts_.waits),
          take(counts_.allocations), take(counts_.scratch_bytes)};
}

Gpu::Gpu(std::shared_ptr<DeviceAccount> account) : account_(std::move(account)) {
  watch_for_forks();
}

void Gpu::synchronize() {
  account_->count(&GpuCounts::waits);
  wait();
}

void Gpu::synchronize_quietly() noexcept {
  try {
    synchronize();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a broken device fails the next call.
  }
}

void Gpu::fetch(std::initializer_list<Copy> values) {
  const std::scoped_lock lock(fetch_mutex_);
  if (!fetched_) fetched_ = allocate_pinned(most_fetched);
  std::byte* place = fetched_.get();
  for (const Copy& value : values) {
    download(place, value.from, value.bytes);
    place += value.bytes;
  }
  synchronize();
  place = fetched_.get();
  for (const Copy& value : values) {
    std::memcpy(value.to, place, value.bytes);
    place += value.bytes;
  }
}

}  // namespace transect::detail
