#pragma once

#include <span>

#include "backend/context_state.hpp"
#include "backend/contour_plan.hpp"
#include "backend/raster_input.hpp"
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

  static Host on_cpu(const Workers& workers, const Raster& raster, const ContourPlan& plan);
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

  static Host on_cpu(const Workers& workers, const Raster& raster, const ContourPlan& plan);
  static Device on_gpu(Gpu& gpu, const rules::AnyRasterField& raster);
  static DeviceStack on_gpu(Gpu& gpu, const rules::AnyRasterField& stack, std::int32_t count);
  static constexpr auto in_windows = stream::bands;
  static Host concatenate(std::span<const Host> parts);
  static Device none_on_device(const Context& context);
};

}  // namespace transect::detail
