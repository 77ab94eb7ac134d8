#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>

#include "backend/contours.hpp"
#include "backend/index.hpp"
#include "transect/rules/batch.hpp"
#include "transect/rules/iso_grid.hpp"
#include "transect/rules/raster_field.hpp"
#include "transect/stack.hpp"
#include "transect/trace.hpp"

namespace transect::detail {

/// How many bytes a context may hold on the card, and how many it does.
struct DeviceBudget {
  std::size_t limit;
  std::atomic<std::size_t> held = 0;

  /// A limit of 0 is none.
  explicit DeviceBudget(std::size_t bytes) : limit(bytes == 0 ? ~std::size_t{0} : bytes) {}
};

/// One stream of one GPU, as the API sees it. Everything is queued in stream order and returns at
/// once, unless it says otherwise. kernels/ implements it; so does the tests' host twin.
class Gpu : public std::enable_shared_from_this<Gpu> {
 public:
  explicit Gpu(std::shared_ptr<DeviceBudget> budget) : budget_(std::move(budget)) {}
  virtual ~Gpu() = default;

  [[nodiscard]] const std::shared_ptr<DeviceBudget>& budget() const { return budget_; }

  /// A new stream on the same device, with the same memory pool and budget.
  [[nodiscard]] virtual std::shared_ptr<Gpu> fork() = 0;
  /// Null if the card is full.
  [[nodiscard]] virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* data) noexcept = 0;
  /// The host memory is in use until the stream has been synchronised.
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void synchronize() = 0;

  virtual void run(const rules::Batch& batch) = 0;
  /// Waits for its result. The grid has at least one sample.
  [[nodiscard]] virtual rules::Extremes<double> extremes(const rules::AnySampleGrid& samples) = 0;

  // These wait to learn sizes. A raster has at least one cell; a stack is `count` such, read as
  // one.
  [[nodiscard]] virtual DeviceContours contours(const rules::AnyRasterField& raster,
                                                Extras extras) = 0;
  [[nodiscard]] virtual DeviceStackLines stack_lines(const rules::AnyRasterField& stack,
                                                     std::int32_t count) = 0;
  [[nodiscard]] virtual DeviceStackBands stack_bands(const rules::AnyRasterField& stack,
                                                     std::int32_t count) = 0;
  [[nodiscard]] virtual DeviceRegion trace(const IsoFunction& f, const rules::IsoGrid& grid) = 0;

  /// For coordinates of the argument's type. They last as long as this stream.
  [[nodiscard]] virtual std::unique_ptr<QuerySteps<float, Memory::device>> query_steps(float) = 0;
  [[nodiscard]] virtual std::unique_ptr<QuerySteps<double, Memory::device>> query_steps(double) = 0;

 private:
  std::shared_ptr<DeviceBudget> budget_;
};

/// Throws `Unavailable`, with the reason.
[[nodiscard]] std::shared_ptr<Gpu> open_cuda(const ContextOptions& options);

}  // namespace transect::detail
