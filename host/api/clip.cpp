#include "transect/clip.hpp"

#include <vector>

#include "api/convex_edges.hpp"
#include "api/lengths.hpp"
#include "backend/context_state.hpp"
#include "cpu/batch.hpp"

namespace transect {
namespace {

using detail::edges_of;

void require_one(std::size_t polygons) {
  if (polygons == 1) return;
  throw InvalidInput("a clip with no polygon index needs exactly one polygon, not " +
                     std::to_string(polygons));
}

template <class T>
void run(const Context& context, const Segments<T>& segments, const ConvexPolygons<T>& polygons,
         const std::uint32_t* which, std::span<Clip<T>> out) {
  detail::require_length(segments.size(), out.size(), "places for results");
  detail::ContextState& state = context.state();
  const auto size = static_cast<double>(out.size());
  const double mean_edges = static_cast<double>(polygons.edges().size()) /
                            static_cast<double>(std::max<std::size_t>(polygons.size(), 1));
  constexpr double seconds_per_edge = 0.1e-9 * sizeof(T);
  state.run_host_job(
      {size * (mean_edges + 4) * seconds_per_edge,
       size * (sizeof(Segment<T>) + sizeof(Clip<T>)) +
           static_cast<double>(polygons.edges().size_bytes()),
       3},
      [&] {
        cpu::run(state.workers(), rules::ClipBatch<T>{segments.columns(), edges_of(polygons), which,
                                                      out.data(), out.size()});
      },
      [&] {
        const DeviceConvexPolygons<T> on_device(context, polygons);
        std::vector inputs{detail::host_column(segments)};
        if (which != nullptr) inputs.push_back({sizeof *which, which});
        state.bus().run_in_chunks(
            out.size(), inputs, out.data(), sizeof(Clip<T>),
            [&](detail::Gpu& gpu, const detail::Chunk& chunk) {
              gpu.run(rules::ClipBatch<T>{
                  chunk.segments<T>(0), edges_of(on_device),
                  which != nullptr ? static_cast<const std::uint32_t*>(chunk.inputs[1]) : nullptr,
                  static_cast<Clip<T>*>(chunk.out), chunk.size});
            });
      });
}

template <class T>
void run(const Context& context, const DeviceSegments<T>& segments,
         const DeviceConvexPolygons<T>& polygons, const std::uint32_t* which,
         DeviceSpan<Clip<T>> out) {
  detail::require_length(segments.size(), out.size(), "places for results");
  context.state().use_gpu().run(
      rules::ClipBatch<T>{segments.columns(), edges_of(polygons), which, out.data(), out.size()});
}

}  // namespace

template <class T>
void clip(const Context& context, const std::type_identity_t<Segments<T>>& segments,
          const ConvexPolygons<T>& polygon, std::span<Clip<std::type_identity_t<T>>> out) {
  require_one(polygon.size());
  run<T>(context, segments, polygon, nullptr, out);
}

template <class T>
void clip(const Context& context, const std::type_identity_t<DeviceSegments<T>>& segments,
          const DeviceConvexPolygons<T>& polygon, DeviceSpan<Clip<std::type_identity_t<T>>> out) {
  require_one(polygon.size());
  run<T>(context, segments, polygon, nullptr, out);
}

template <class T>
void clip(const Context& context, const std::type_identity_t<Segments<T>>& segments,
          const ConvexPolygons<T>& polygons, std::span<const std::uint32_t> which,
          std::span<Clip<std::type_identity_t<T>>> out) {
  detail::require_length(segments.size(), which.size(), "polygon indices");
  run<T>(context, segments, polygons, which.data(), out);
}

template <class T>
void clip(const Context& context, const std::type_identity_t<DeviceSegments<T>>& segments,
          const DeviceConvexPolygons<T>& polygons, DeviceSpan<const std::uint32_t> which,
          DeviceSpan<Clip<std::type_identity_t<T>>> out) {
  detail::require_length(segments.size(), which.size(), "polygon indices");
  run<T>(context, segments, polygons, which.data(), out);
}

template void clip(const Context&, const Segments<float>&, const ConvexPolygons<float>&,
                   std::span<Clip<float>>);
template void clip(const Context&, const Segments<float>&, const ConvexPolygons<float>&,
                   std::span<const std::uint32_t>, std::span<Clip<float>>);
template void clip(const Context&, const DeviceSegments<float>&, const DeviceConvexPolygons<float>&,
                   DeviceSpan<Clip<float>>);
template void clip(const Context&, const DeviceSegments<float>&, const DeviceConvexPolygons<float>&,
                   DeviceSpan<const std::uint32_t>, DeviceSpan<Clip<float>>);
template void clip(const Context&, const Segments<double>&, const ConvexPolygons<double>&,
                   std::span<Clip<double>>);
template void clip(const Context&, const Segments<double>&, const ConvexPolygons<double>&,
                   std::span<const std::uint32_t>, std::span<Clip<double>>);
template void clip(const Context&, const DeviceSegments<double>&,
                   const DeviceConvexPolygons<double>&, DeviceSpan<Clip<double>>);
template void clip(const Context&, const DeviceSegments<double>&,
                   const DeviceConvexPolygons<double>&, DeviceSpan<const std::uint32_t>,
                   DeviceSpan<Clip<double>>);

}  // namespace transect
