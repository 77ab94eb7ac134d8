#include <oneapi/tbb/parallel_for.h>

#include <cstdlib>
#include <cstring>
#include <numeric>
#include <random>

#include "api/context_state.hpp"
#include "device.hpp"
#include "twin.hpp"

namespace transect::twin {

Stream::Stream(const ContextOptions& options, std::uint64_t seed)
    : Gpu(std::make_shared<detail::DeviceBudget>(options.device_memory)), seed_(seed) {}

Stream::Stream(const Stream* sibling) : Gpu(sibling->budget()), seed_(sibling->seed_ + 1) {}

void* Stream::allocate(std::size_t bytes) {
  void* data = nullptr;
  if (posix_memalign(&data, 256, bytes) != 0) return nullptr;
  return std::memset(data, 0xa5, bytes);
}

void Stream::release(void* data) noexcept {
  Stream::synchronize();
  std::free(data);
}

void Stream::upload(void* to, const void* from, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  queued_.push_back({to, from, bytes});
}

void Stream::download(void* to, const void* from, std::size_t bytes) { upload(to, from, bytes); }

void Stream::synchronize() {
  const std::scoped_lock lock(mutex_);
  for (const Copy& copy : queued_) std::memcpy(copy.to, copy.from, copy.bytes);
  queued_.clear();
}

void Stream::sample(const IsoFunction& f, const rules::SamplePoints& points) {
  run_shuffled(points.size, [&](std::size_t i) {
    const Point<double> at = points[i];
    f.evaluate(InstructionSet::baseline, &at.x, &at.y, 1, points.values + i);
  });
}

void Stream::run_shuffled(std::size_t size, const std::function<void(std::size_t)>& step) {
  synchronize();
  if (size == 0) return;
  // Multiples of a stride that is coprime to the size reach every index once.
  std::minstd_rand random(seed_++);
  random.discard(2);
  const std::size_t first = random() % size;
  std::size_t stride = random() % size;
  while (std::gcd(stride, size) != 1) ++stride;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, size, 64), [&](const auto& range) {
    for (std::size_t i = range.begin(); i != range.end(); ++i) step((first + i * stride) % size);
  });
}

Context context(ContextOptions options, std::uint64_t seed) {
  return Context(std::make_shared<detail::ContextState>(
      options,
      [seed](const ContextOptions& given) { return std::make_shared<Device>(given, seed); }));
}

}  // namespace transect::twin
