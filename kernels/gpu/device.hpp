#pragma once

#include "kernels/executor.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// The operations of the GPU back end, on an `Executor` of CUDA or the twin.
class Device final : public Executor {
 public:
  using Executor::Executor;

  std::shared_ptr<Gpu> fork() override { return std::make_shared<Device>(this); }
  void run(const rules::Batch& batch) override;
  rules::Extremes<double> extremes(const rules::AnySampleGrid& samples) override;
  void write_lattice(const rules::AnySampleGrid& samples, const rules::Resampling& how,
                     void* values) override;
  void thin_paths(DeviceBuffer<Point<double>>& coords,
                  DeviceBuffer<std::int64_t>& offsets) override;
  DeviceStackRegions regions(const rules::AnyLabelGrid& labels,
                             const rules::CornerPlacement& placement) override;
  detail::DeviceContours contours(const rules::AnyRasterField& raster,
                                  detail::Extras extras) override;
  DeviceStackLines stack_lines(const rules::AnyRasterField& stack, std::int32_t count) override;
  DeviceStackBands stack_bands(const rules::AnyRasterField& stack, std::int32_t count) override;
  DeviceBuffer<rules::GridPoint> pivots(const rules::AnyRasterField& raster,
                                        const detail::DeviceContours& lines) override;
  void close_bands(const detail::Outlines& outlines, const double* levels,
                   std::size_t batch_vertices,
                   const detail::BandSink<DeviceBands>& deliver) override;
  DeviceRegion trace(const IsoFunction& f, const rules::IsoGrid& grid) override;
  std::unique_ptr<detail::QuerySteps<Memory::device>> query_steps() override;
};

}  // namespace transect::TRANSECT_EXECUTOR
