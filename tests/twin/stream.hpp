#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>

#include "backend/gpu.hpp"
#include "twin.hpp"

#define TRANSECT_EXECUTOR twin

namespace transect::twin {

/// Runs `step(i)` for each i in [0, size) on all cores, in an order that the seed picks.
void run_shuffled(std::size_t size, std::uint64_t seed,
                  const std::function<void(std::size_t)>& step);

/// Stands in for a CUDA stream that is as slow as it may be: nothing happens until it is waited
/// for.
class Executor : public detail::Gpu {
 public:
  Executor(const ContextOptions& options, const Habits& habits);
  explicit Executor(const Executor* sibling);

  void while_current(const std::function<void()>& work) const override { work(); }
  void* allocate(std::size_t bytes) override;
  void release(void* data) noexcept override;
  void trim_pool() override {}
  std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) override;
  [[nodiscard]] bool is_pinned(const void* host_memory, std::size_t bytes) const override;
  /// These throw `Error` unless each address is in the memory that the name says.
  void upload(void* to, const void* from, std::size_t bytes) override;
  void download(void* to, const void* from, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;

  /// Stands in for a functor's kernel, with its host code.
  void sample(const IsoFunction& f, const rules::SamplePoints& points);

  void queue(std::function<void()> work);
  [[nodiscard]] std::uint64_t next_seed() { return seed_++; }
  [[nodiscard]] std::size_t most_items_per_pass() const { return items_per_pass_; }

 private:
  class Queue;

  void wait() override;
  void queue_copy(void* to, Memory to_memory, const void* from, Memory from_memory,
                  std::size_t bytes);

  std::atomic<std::uint64_t> seed_;
  std::size_t items_per_pass_;
  std::shared_ptr<Queue> queue_;
};

}  // namespace transect::twin
