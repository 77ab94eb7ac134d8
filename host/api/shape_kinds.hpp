#pragma once

#include <span>

#include "api/context_state.hpp"
#include "api/contour_plan.hpp"
#include "api/raster_input.hpp"
#include "stream/contouring.hpp"
#include "transect/stack.hpp"

// What differs between making lines and making bands, so that the calls on rasters, stacks and
// streams can each be written once.
namespace transect::detail {

struct LineKind {
  using Host = Lines;
  using Device = DeviceLines;
  using HostStack = StackLines;
  using DeviceStack = DeviceStackLines;
  static constexpr Shapes shapes = Shapes::lines;

  static Host on_cpu(const cpu::Workers& workers, const Raster& raster, const ContourPlan& plan);
  static Device on_gpu(Gpu& gpu, const rules::AnyRasterField& raster);
  static DeviceStack on_gpu(Gpu& gpu, const rules::AnyRasterField& stack, std::int32_t count);
  static constexpr auto in_windows = stream::lines;
  /// Of no parts, the empty batch.
  static Host concatenate(std::span<const Host> parts);
  static Device none_on_device(const Context& context);
};

struct BandKind {
  using Host = Bands;
  using Device = DeviceBands;
  using HostStack = StackBands;
  using DeviceStack = DeviceStackBands;
  static constexpr Shapes shapes = Shapes::bands;

  static Host on_cpu(const cpu::Workers& workers, const Raster& raster, const ContourPlan& plan);
  static Device on_gpu(Gpu& gpu, const rules::AnyRasterField& raster);
  static DeviceStack on_gpu(Gpu& gpu, const rules::AnyRasterField& stack, std::int32_t count);
  static constexpr auto in_windows = stream::bands;
  static Host concatenate(std::span<const Host> parts);
  static Device none_on_device(const Context& context);
};

/// Terrain has about one vertex in a hundred cells for each level, and seldom more than one a cell.
inline Cost contouring_cost(Shapes shapes, const Raster& raster, const ContourPlan& plan) {
  const auto cells = static_cast<double>(raster.rows * raster.columns);
  const double vertices = cells * std::min(1.0, 0.01 * static_cast<double>(plan.levels().size()));
  return {
      cells * 0.2e-9 + vertices * 10e-9,
      cells * static_cast<double>(sample_size(raster.samples)) + vertices * sizeof(Point<double>),
      shapes == Shapes::lines ? 12.0 : 35.0};
}

}  // namespace transect::detail
