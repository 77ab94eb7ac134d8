// The bandwidth of each back end, counting the bytes read and those written.
#include <oneapi/tbb/parallel_for.h>

#include <cstring>
#include <vector>

#include "backend/gpu.hpp"
#include "bench/rows.hpp"
#include "bench/survey.hpp"

namespace transect::bench {
namespace {

constexpr std::size_t bytes = std::size_t{1} << 29;  // Far more than any cache holds.

struct Arrays {
  std::vector<std::byte> from = std::vector(bytes, std::byte{1});
  mutable std::vector<std::byte> to = std::vector(bytes, std::byte{0});
};

Prepared copy_in_parts(const Arrays& arrays, std::size_t parts) {
  const auto copy = [&arrays, parts] {
    const std::size_t size = bytes / parts;
    tbb::parallel_for(std::size_t{0}, parts, [&](std::size_t part) {
      std::memcpy(&arrays.to[part * size], &arrays.from[part * size], size);
    });
    return arrays.to.data();
  };
  return {timed(copy), 2.0 * bytes};
}

/// One copy from the card to itself, or one to it and one back through pinned memory.
Prepared copy_with_gpu(const Context& context, bool over_bus) {
  constexpr std::size_t size = bytes / 2;  // A card's cache is smaller.
  const std::shared_ptr<detail::Gpu> gpu = detail::gpu_of(context);
  const auto card = std::make_shared<DeviceBuffer<std::byte>>(context, 2 * size);
  const std::shared_ptr<std::byte> pinned = gpu->allocate_pinned(size);
  std::memset(pinned.get(), 1, size);
  gpu->upload(card->data(), pinned.get(), size);
  gpu->synchronize();
  const auto copy = [=] {
    if (over_bus) {
      gpu->upload(card->data(), pinned.get(), size);
      gpu->download(pinned.get(), card->data(), size);
    } else {
      gpu->copy(card->data() + size, card->data(), size);
    }
    gpu->synchronize();
    return card->data();
  };
  return {timed(copy), 2.0 * size};
}

}  // namespace

void add_copy_rows() {
  const Work<Arrays> work(copy_work, bytes, [] { return Arrays{}; });
  for (const char* contender : {one_thread, all_threads}) {
    work.add_own({contender}, [=](const Arrays& arrays, const Processors& processors) {
      return copy_in_parts(arrays, context_of(contender, processors).threads());
    });
  }
  for (const std::string_view contender : {gpu_on_device, gpu_with_transfers}) {
    add_row(copy_work, bytes, {std::string(contender)}, [=](const Processors& processors) {
      return copy_with_gpu(context_of(contender, processors), contender == gpu_with_transfers);
    });
  }
}

}  // namespace transect::bench
