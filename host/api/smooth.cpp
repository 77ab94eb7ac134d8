#include "transect/smooth.hpp"

#include <string>

#include "api/path_edit.hpp"
#include "polygon/smoothing.hpp"
#include "transect/error.hpp"

namespace transect {
namespace {

/// `blended`, unless it is null, receives `zm` as interpolated.
detail::PathEdit smoother(const Context& context, double tolerance, const SmoothOptions& options,
                          polygon::Path zm = {}, Buffer<Point<double>>* blended = nullptr) {
  return {context,
          tolerance,
          {.pinned = options.pinned, .map = options.map},
          polygon::mark_corners,
          [=](const Workers& workers, const polygon::Paths& paths, double within,
              std::span<const std::uint8_t> marks) {
            MeasuredLines lines = rounded_paths(workers, paths, within, marks, zm);
            if (blended != nullptr) *blended = std::move(lines.zm);
            return Polylines{std::move(lines.coords), std::move(lines.offsets)};
          }};
}

}  // namespace

Polygons smooth(const Context& context, const PolygonView& polygons, double tolerance,
                const SmoothOptions& options) {
  return smoother(context, tolerance, options)(polygons);
}

Region smooth(const Context& context, const Region& region, double tolerance,
              const SmoothOptions& options) {
  return smoother(context, tolerance, options)(region);
}

Polylines smooth(const Context& context, const LinesView& lines, double tolerance,
                 const SmoothOptions& options) {
  return smoother(context, tolerance, options)(lines);
}

Lines smooth(const Context& context, const Lines& lines, double tolerance,
             const SmoothOptions& options) {
  return smoother(context, tolerance, options)(lines);
}

StackLines smooth(const Context& context, const StackLines& lines, double tolerance,
                  const SmoothOptions& options) {
  return smoother(context, tolerance, options)(lines);
}

StackBands smooth(const Context& context, const StackBands& bands, double tolerance,
                  const SmoothOptions& options) {
  return smoother(context, tolerance, options)(bands);
}

StackRegions smooth(const Context& context, const StackRegions& regions, double tolerance,
                    const SmoothOptions& options) {
  return smoother(context, tolerance, options)(regions);
}

MeasuredLines smooth_measured(const Context& context, const LinesView& lines,
                              std::span<const Point<double>> zm, double tolerance,
                              const SmoothOptions& options) {
  if (zm.size() != lines.coords.size()) {
    throw InvalidInput(std::to_string(zm.size()) + " pairs of values were given for " +
                       std::to_string(lines.coords.size()) + " vertices");
  }
  Buffer<Point<double>> blended;
  Polylines smoother_lines = smoother(context, tolerance, options, zm, &blended)(lines);
  return {std::move(smoother_lines), std::move(blended)};
}

}  // namespace transect
