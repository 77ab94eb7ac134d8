#include "transect/stream.hpp"

#include "api/grid.hpp"
#include "api/shape_kinds.hpp"
#include "stream/row_blocks.hpp"

namespace transect {
namespace {

template <class Kind>
void run(const Context& context, const RasterSource& source, std::span<const double> levels,
         const std::function<void(const typename Kind::Host&)>& sink,
         const StreamOptions& options) {
  stream::check(source);
  const detail::ContourPlan plan(Kind::shapes, levels, source.shape.samples,
                                 detail::checked_lattice(context, source, options));
  const Backend backend =
      context.state().choose(detail::contouring_cost(Kind::shapes, source.shape, plan));
  if (!plan.gives_nothing()) return Kind::in_windows(context, backend, source, plan, options, sink);
  if (options.progress) options.progress(1);
}

}  // namespace

std::optional<ValueRange> value_range(const Context& context, const RasterSource& source,
                                      const StreamOptions& options) {
  stream::check(source);
  std::optional<ValueRange> all;
  stream::for_row_blocks(source, options.memory, [&](const stream::RowBlock& block) {
    if (const std::optional<ValueRange> some = value_range(context, block.raster)) {
      all = all ? ValueRange{std::min(all->min, some->min), std::max(all->max, some->max)} : some;
    }
    if (options.progress) {
      options.progress(static_cast<double>(block.first_row + block.raster.rows) /
                       static_cast<double>(source.shape.rows));
    }
  });
  return all;
}

void isolines(const Context& context, const RasterSource& source, std::span<const double> levels,
              const std::function<void(const Lines&)>& sink, const StreamOptions& options) {
  run<detail::LineKind>(context, source, levels, sink, options);
}

void isobands(const Context& context, const RasterSource& source, std::span<const double> levels,
              const std::function<void(const Bands&)>& sink, const StreamOptions& options) {
  run<detail::BandKind>(context, source, levels, sink, options);
}

}  // namespace transect
