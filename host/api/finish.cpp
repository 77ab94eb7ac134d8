#include "transect/finish.hpp"

#include <string>
#include <tuple>
#include <vector>

#include "api/grid.hpp"
#include "api/shape_kinds.hpp"
#include "polygon/kept_vertices.hpp"
#include "stream/finishing.hpp"
#include "stream/row_blocks.hpp"

namespace transect {
namespace {

/// Checks the options, and tells whether they ask for anything.
bool has_steps(const FinishOptions& finish) {
  if (!(finish.min_area >= 0)) {
    throw InvalidInput("the least area must be a number, and not negative");
  }
  if (finish.tile < 0) {
    throw InvalidInput("a tile cannot have " + std::to_string(finish.tile) + " cells to a side");
  }
  for (const std::optional<double>& tolerance : {finish.simplify, finish.smooth}) {
    if (tolerance) std::ignore = polygon::checked_tolerance(*tolerance);
  }
  return finish.project || finish.min_area > 0 || finish.tile > 0 || finish.simplify ||
         finish.smooth;
}

template <class Kind>
void stream_finished(const Context& context, const RasterSource& source,
                     std::span<const double> levels, const FinishOptions& finish,
                     const std::function<void(typename Kind::Host)>& sink,
                     const StreamOptions& options) {
  stream::check(source);
  const detail::ContourPlan plan(Kind::shapes, levels, source.shape.samples,
                                 detail::checked_lattice(context, source, options));
  Backend backend = Backend::cpu;
  if (finish.tile > 0) {
    context.state().use_cpu();
  } else {
    backend = context.state().choose(detail::contouring_cost(Kind::shapes, source.shape, plan));
  }
  if (plan.gives_nothing()) {
    if (options.progress) options.progress(1);
    return;
  }
  stream::finished_contours(context, backend, source, plan, Kind::shapes, finish, options,
                            [&](stream::ShapeBatch batch) {
                              typename Kind::Host shapes;
                              batch.move_to(shapes);
                              sink(std::move(shapes));
                            });
}

/// The results of so many rasters, each starting where the one before ends.
template <class Kind>
typename Kind::HostStack finished_rasters(const Context& context, const Raster& first,
                                          std::int64_t count, std::span<const double> levels,
                                          const FinishOptions& finish) {
  std::ignore = detail::checked_samples(first);
  if (count < 0 || count > max_raster_side / std::max<std::int64_t>(first.rows, 1)) {
    throw InvalidInput("a stack cannot have " + std::to_string(count) + " rasters of " +
                       std::to_string(first.rows) + " rows");
  }
  std::vector<typename Kind::Host> parts;
  std::vector<std::int64_t> raster_offsets{0};
  for (std::int64_t i = 0; i < count; ++i) {
    const RasterSource source{first, [&](std::int64_t row, std::int64_t rows, void* out) {
                                detail::pack_rows(
                                    detail::rows_of(first, i * first.rows + row, rows), out);
                              }};
    raster_offsets.push_back(raster_offsets.back());
    const auto keep = [&](typename Kind::Host part) {
      raster_offsets.back() += std::ssize(part);
      parts.push_back(std::move(part));
    };
    // The result is to be held in memory, so nothing is gained by spilling.
    stream_finished<Kind>(context, source, levels, finish, keep, {.memory = std::size_t{1} << 60});
  }
  return {parts.size() == 1 ? std::move(parts[0]) : Kind::concatenate(parts),
          buffer_of(raster_offsets)};
}

}  // namespace

void isolines(const Context& context, const RasterSource& source, std::span<const double> levels,
              const FinishOptions& finish, const std::function<void(const Lines&)>& sink,
              const StreamOptions& options) {
  if (!has_steps(finish)) return isolines(context, source, levels, sink, options);
  stream_finished<detail::LineKind>(context, source, levels, finish, sink, options);
}

Lines isolines(const Context& context, const Raster& raster, std::span<const double> levels,
               const FinishOptions& finish) {
  if (!has_steps(finish)) return isolines(context, raster, levels);
  return finished_rasters<detail::LineKind>(context, raster, 1, levels, finish);
}

StackLines isolines(const Context& context, const RasterStack& stack,
                    std::span<const double> levels, const FinishOptions& finish) {
  if (!has_steps(finish)) return isolines(context, stack, levels);
  return finished_rasters<detail::LineKind>(context, stack.first, stack.count, levels, finish);
}

void isobands(const Context& context, const RasterSource& source, std::span<const double> levels,
              const FinishOptions& finish, const std::function<void(const Bands&)>& sink,
              const StreamOptions& options) {
  if (!has_steps(finish)) return isobands(context, source, levels, sink, options);
  stream_finished<detail::BandKind>(context, source, levels, finish, sink, options);
}

Bands isobands(const Context& context, const Raster& raster, std::span<const double> levels,
               const FinishOptions& finish) {
  if (!has_steps(finish)) return isobands(context, raster, levels);
  return finished_rasters<detail::BandKind>(context, raster, 1, levels, finish);
}

StackBands isobands(const Context& context, const RasterStack& stack,
                    std::span<const double> levels, const FinishOptions& finish) {
  if (!has_steps(finish)) return isobands(context, stack, levels);
  return finished_rasters<detail::BandKind>(context, stack.first, stack.count, levels, finish);
}

}  // namespace transect
