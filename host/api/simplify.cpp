#include "transect/simplify.hpp"

#include "api/path_edit.hpp"

namespace transect {
namespace {

detail::PathEdit simplifier(const Context& context, double tolerance,
                            const SimplifyOptions& options) {
  return {
      context, tolerance, options, options.plain ? polygon::keep_plainly : polygon::keep_together,
      [](const Workers&, const polygon::Paths& paths, double, std::span<const std::uint8_t> kept) {
        auto [coords, offsets] = kept_paths(paths, kept);
        return Polylines{std::move(coords), std::move(offsets)};
      }};
}

}  // namespace

Polygons simplify(const Context& context, const PolygonView& polygons, double tolerance,
                  const SimplifyOptions& options) {
  return simplifier(context, tolerance, options)(polygons);
}

Region simplify(const Context& context, const Region& region, double tolerance,
                const SimplifyOptions& options) {
  return simplifier(context, tolerance, options)(region);
}

Polylines simplify(const Context& context, const LinesView& lines, double tolerance,
                   const SimplifyOptions& options) {
  return simplifier(context, tolerance, options)(lines);
}

Lines simplify(const Context& context, const Lines& lines, double tolerance,
               const SimplifyOptions& options) {
  return simplifier(context, tolerance, options)(lines);
}

StackLines simplify(const Context& context, const StackLines& lines, double tolerance,
                    const SimplifyOptions& options) {
  return simplifier(context, tolerance, options)(lines);
}

StackBands simplify(const Context& context, const StackBands& bands, double tolerance,
                    const SimplifyOptions& options) {
  return simplifier(context, tolerance, options)(bands);
}

StackRegions simplify(const Context& context, const StackRegions& regions, double tolerance,
                      const SimplifyOptions& options) {
  return simplifier(context, tolerance, options)(regions);
}

}  // namespace transect
