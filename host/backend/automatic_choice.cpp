#include "backend/automatic_choice.hpp"

#include <algorithm>
#include <chrono>
#include <limits>
#include <vector>

namespace transect::detail {
namespace {

/// The first run also loads the kernel or pins the buffers.
double best_seconds(int runs, const std::function<void()>& work) {
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    best = std::min(best, elapsed.count());
  }
  return best;
}

}  // namespace

LinkSpeed measure_link(const std::shared_ptr<Gpu>& gpu, Bus& bus) {
  // Half a millisecond of the best link.
  const std::size_t bytes =
      std::clamp<std::size_t>(gpu->account()->spare_bytes() / 2, 64, std::size_t{16} << 20);
  DeviceBuffer<std::byte> on_card(gpu, bytes);
  Buffer<std::byte> on_host(bytes);
  std::ranges::fill(on_host, std::byte{});
  const double both_ways = best_seconds(2, [&] {
    bus.upload(on_card.data(), {1, on_host.data()}, bytes);
    bus.download(on_host.data(), on_card.data(), bytes);
  });

  const SegmentColumns<float> point =
      DeviceSegments<float>(DeviceSpan(reinterpret_cast<const Segment<float>*>(on_card.data()), 1))
          .columns();
  auto* answer = reinterpret_cast<Relation*>(on_card.data() + sizeof(Segment<float>));
  const double round_trip = best_seconds(8, [&] {
    gpu->run(rules::PairBatch<float, Relation>{point, point, answer, 1});
    gpu->fetch({{on_host.data(), answer, sizeof *answer}});
  });
  return {2 * static_cast<double>(bytes) / both_ways, round_trip};
}

std::optional<LinkSpeed> AutomaticChoice::link_after(double forgone_seconds, bool gpu_is_open) {
  // Starting the driver and making a CUDA context, which cannot be timed without doing it.
  constexpr double opening_seconds = 0.5;
  // Whoever finds the lock taken uses the CPU: it may be a task within the measurement's own wait.
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return std::nullopt;
  forgone_seconds_ += forgone_seconds;
  if (!is_measured_ && (gpu_is_open || forgone_seconds_ >= opening_seconds)) {
    link_ = measure_();
    is_measured_ = true;
  }
  return link_;
}

}  // namespace transect::detail
