#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <numeric>
#include <random>

#include "backend/context_state.hpp"
#include "card_memory.hpp"
#include "kernels/executor.hpp"
#include "kernels/gpu/device.hpp"
#include "twin.hpp"

namespace transect::twin {
namespace {

constexpr int poison = 0xa5;

struct PinnedBuffers {
  std::mutex mutex;
  std::map<const std::byte*, std::size_t, std::greater<>> sizes;
};

PinnedBuffers& pinned_buffers() {
  static PinnedBuffers& all = *new PinnedBuffers;  // Buffers may be freed after `main`.
  return all;
}

}  // namespace

class Executor::Queue {
 public:
  static std::shared_ptr<Queue> of(CUstream_st* handle) {
    static std::mutex mutex;
    static std::map<CUstream_st*, std::weak_ptr<Queue>> queues;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Queue> queue = queues[handle].lock();
    if (!queue) queues[handle] = queue = std::make_shared<Queue>();
    return queue;
  }

  ~Queue() { run(); }

  void add(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    queued_.push_back(std::move(work));
  }

  void run() {
    const std::scoped_lock lock(mutex_);
    if (queued_.empty()) return;
    const CardAccess access;
    // A thread that waits for a step must not take up a task that wants this lock.
    tbb::this_task_arena::isolate([&] {
      for (const std::function<void()>& work : std::exchange(queued_, {})) work();
    });
  }

 private:
  std::mutex mutex_;
  std::deque<std::function<void()>> queued_;
};

Executor::Executor(const ContextOptions& options, const Habits& habits)
    : Gpu(std::make_shared<detail::DeviceAccount>(options.device_memory)),
      seed_(habits.seed),
      items_per_pass_(habits.items_per_pass),
      queue_(Queue::of(options.stream)) {}

Executor::Executor(const Executor* sibling)
    : Gpu(sibling->account()),
      seed_(sibling->seed_ + 1),
      items_per_pass_(sibling->items_per_pass_),
      queue_(std::make_shared<Queue>()) {}

void Executor::queue(std::function<void()> work) { queue_->add(std::move(work)); }

void Executor::wait() { queue_->run(); }

void* Executor::allocate(std::size_t bytes) {
  void* data = reserve_on_card(bytes);
  if (data != nullptr) queue([=] { std::memset(data, poison, bytes); });
  return data;
}

void Executor::release(void* data) noexcept {
  queue([=] { free_on_card(data); });
}

std::shared_ptr<std::byte> Executor::allocate_pinned(std::size_t bytes) {
  auto* data = new std::byte[bytes];
  const std::scoped_lock lock(pinned_buffers().mutex);
  pinned_buffers().sizes.emplace(data, bytes);
  return {data, [](const std::byte* buffer) {
            const std::scoped_lock unpinning(pinned_buffers().mutex);
            pinned_buffers().sizes.erase(buffer);
            delete[] buffer;
          }};
}

bool Executor::is_pinned(const void* host_memory, std::size_t bytes) const {
  const auto* first = static_cast<const std::byte*>(host_memory);
  const std::scoped_lock lock(pinned_buffers().mutex);
  const auto buffer = pinned_buffers().sizes.lower_bound(first);
  return buffer != pinned_buffers().sizes.end() && first + bytes <= buffer->first + buffer->second;
}

void Executor::queue_copy(void* to, Memory to_memory, const void* from, Memory from_memory,
                          std::size_t bytes) {
  if (is_on_card(to) != (to_memory == Memory::device) ||
      is_on_card(from) != (from_memory == Memory::device)) {
    throw Error("a copy has mixed up host and device memory");
  }
  queue([=] { std::memcpy(to, from, bytes); });
}

void Executor::upload(void* to, const void* from, std::size_t bytes) {
  queue_copy(to, Memory::device, from, Memory::host, bytes);
}

void Executor::download(void* to, const void* from, std::size_t bytes) {
  queue_copy(to, Memory::host, from, Memory::device, bytes);
}

void Executor::copy(void* to, const void* from, std::size_t bytes) {
  queue_copy(to, Memory::device, from, Memory::device, bytes);
}

void Executor::sample(const IsoFunction& f, const rules::SamplePoints& points) {
  for_each(*this, points.size, [=](std::size_t i) {
    points.evaluate(
        [&](double x, double y) {
          double value = 0;
          f.evaluate(InstructionSet::baseline, &x, &y, 1, &value);
          return value;
        },
        i);
  });
  // A launch would have copied the functor, and this has only its address.
  wait();
}

void run_shuffled(std::size_t size, std::uint64_t seed,
                  const std::function<void(std::size_t)>& step) {
  if (size == 0) return;
  // Multiples of a stride that is coprime to the size reach every index once.
  std::minstd_rand random(seed);
  random.discard(2);
  const std::size_t first = random() % size;
  std::size_t stride = random() % size;
  while (std::gcd(stride, size) != 1) ++stride;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size, 64), [&](const auto& range) {
    for (std::size_t i = range.begin(); i != range.end(); ++i) step((first + i * stride) % size);
  });
}

/// Looks at no other bits than a radix sort would.
void sort(Executor& executor, Scratch<SortKey>& keys, SortBits bits) {
  if (keys.size() < 2) return;
  const auto seen = [bits](const SortKey& key) {
    return SortKey{key.major << (64 - bits.major), bits.minor > 0 ? bits.lowered(key.minor) : 0};
  };
  Scratch<SortKey> sorted = scratch<SortKey>(executor, keys.size());
  executor.queue([seen, from = keys.data(), to = sorted.data(), size = keys.size()] {
    std::stable_sort(to, std::copy_n(from, size, to),
                     [&](const SortKey& a, const SortKey& b) { return seen(a) < seen(b); });
  });
  executor.account()->count(&GpuCounts::algorithms);
  keys = std::move(sorted);
}

Context context(ContextOptions options, Habits habits) {
  return Context(std::make_shared<detail::ContextState>(
      options,
      [habits](const ContextOptions& given) { return std::make_shared<Device>(given, habits); }));
}

}  // namespace transect::twin
