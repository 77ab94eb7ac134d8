#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <mutex>

#include "backend/contours.hpp"
#include "backend/query_steps.hpp"
#include "transect/regions.hpp"
#include "transect/rules/batch.hpp"
#include "transect/rules/iso_grid.hpp"
#include "transect/rules/pixel_corner.hpp"
#include "transect/rules/raster_field.hpp"
#include "transect/stack.hpp"
#include "transect/trace.hpp"

namespace transect::detail {

/// Enough to fill a card, where a job can be done in passes.
inline constexpr std::size_t cuda_items_per_pass = std::size_t{1} << 24;

/// What all the streams of a context hold on the card, and what they have been asked to do.
class DeviceAccount {
 public:
  /// A limit of 0 is none.
  explicit DeviceAccount(std::size_t bytes) : limit(bytes == 0 ? ~std::size_t{0} : bytes) {}

  [[nodiscard]] std::size_t spare_bytes() const { return limit - std::min(limit, held.load()); }

  void count(std::size_t GpuCounts::* what, std::size_t amount = 1) {
    std::atomic_ref(counts_.*what).fetch_add(amount, std::memory_order_relaxed);
  }
  /// Starts the next period.
  GpuCounts take_counts();

  const std::size_t limit;
  std::atomic<std::size_t> held = 0;
  std::atomic<std::size_t> period = 0;

 private:
  GpuCounts counts_;
};

/// One stream of one GPU, as the API sees it. Everything is queued in stream order and returns at
/// once, unless it says otherwise. kernels/ implements it; so does the tests' host twin.
class Gpu : public std::enable_shared_from_this<Gpu> {
 public:
  struct Copy {
    void* to;
    const void* from;
    std::size_t bytes;
  };

  explicit Gpu(std::shared_ptr<DeviceAccount> account);
  virtual ~Gpu() = default;

  [[nodiscard]] const std::shared_ptr<DeviceAccount>& account() const { return account_; }

  /// A new stream on the same device, with the same memory pool and account.
  [[nodiscard]] virtual std::shared_ptr<Gpu> fork() = 0;
  /// Calls `work` with this GPU as the thread's current one, for the sake of other libraries.
  virtual void while_current(const std::function<void()>& work) const = 0;
  /// Null if the card is full.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* data) noexcept = 0;
  /// Gives the pool's unused memory back to the driver.
  virtual void trim_pool() = 0;
  /// Page-locked host memory, which the card reads and writes by itself at the bus's full rate.
  [[nodiscard]] virtual std::shared_ptr<std::byte> allocate_pinned(std::size_t bytes) = 0;
  [[nodiscard]] virtual bool is_pinned(const void* host_memory, std::size_t bytes) const = 0;
  /// The host memory is in use until the stream has been synchronised.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  /// Within the card.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;

  void synchronize();
  /// While an exception is on its way up, or in a destructor.
  void synchronize_quietly() noexcept;
  /// Downloads up to `most_fetched` bytes in all, with one wait.
  void fetch(std::initializer_list<Copy> values);
  static constexpr std::size_t most_fetched = 512;

  virtual void run(const rules::Batch& batch) = 0;
  /// Waits for its result. The grid has at least one sample.
  [[nodiscard]] virtual rules::Extremes<double> extremes(const rules::AnySampleGrid& samples) = 0;

  // The steps of kernels/contours/lattice_steps.hpp.
  virtual void write_lattice(const rules::AnySampleGrid& samples, const rules::Resampling& how,
                             void* values) = 0;
  virtual void thin_paths(DeviceBuffer<Point<double>>& coords,
                          DeviceBuffer<std::int64_t>& offsets) = 0;

  /// Waits to learn sizes.
  [[nodiscard]] virtual DeviceStackRegions regions(const rules::AnyLabelGrid& labels,
                                                   const rules::CornerPlacement& placement) = 0;

  // These wait to learn sizes. A raster has at least one cell; a stack is `count` such, read as
  // one.
  [[nodiscard]] virtual DeviceContours contours(const rules::AnyRasterField& raster,
                                                Extras extras) = 0;
  [[nodiscard]] virtual DeviceStackLines stack_lines(const rules::AnyRasterField& stack,
                                                     std::int32_t count) = 0;
  [[nodiscard]] virtual DeviceStackBands stack_bands(const rules::AnyRasterField& stack,
                                                     std::int32_t count) = 0;
  /// Of each line, which has its edges. This one does not wait.
  [[nodiscard]] virtual DeviceBuffer<rules::GridPoint> pivots(const rules::AnyRasterField& raster,
                                                              const DeviceContours& lines) = 0;
  /// In batches of about so many vertices.
  virtual void close_bands(const Outlines& outlines, const double* levels,
                           std::size_t batch_vertices, const BandSink<DeviceBands>& deliver) = 0;
  [[nodiscard]] virtual DeviceRegion trace(const IsoFunction& f, const rules::IsoGrid& grid) = 0;

  /// They last as long as this stream.
  [[nodiscard]] virtual std::unique_ptr<QuerySteps<Memory::device>> query_steps() = 0;

 private:
  virtual void wait() = 0;

  std::shared_ptr<DeviceAccount> account_;
  std::mutex fetch_mutex_;
  std::shared_ptr<std::byte> fetched_;  // Pinned, since each copy to pageable memory would wait.
};

/// A driver's state does not survive a fork. After this, `is_forked` is true in any child process.
void watch_for_forks();
[[nodiscard]] bool is_forked();
inline constexpr const char* forked_reason = "the process was forked after it had used CUDA";

/// Throws `Unavailable`, with the reason.
[[nodiscard]] std::shared_ptr<Gpu> open_cuda(const ContextOptions& options);
/// Waits for every stream of a GPU. A failure will show in the next call.
void wait_for_device(int device) noexcept;

}  // namespace transect::detail
