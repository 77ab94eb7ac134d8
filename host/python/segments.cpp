#include "bindings.hpp"
#include "call.hpp"
#include "convex.hpp"
#include "transect/clip.hpp"
#include "transect/pairs.hpp"

namespace transect::python {
namespace {

nb::object classify_pairs(const Context& context, nb::handle a, nb::handle b) {
  const Array ab(a);
  const Array cd(b);
  return ab.visit([&]<class T, Memory Where>() {
    return row_by_row<Relation, std::uint8_t, Where>(context, ab.shape[0], [&](auto out) {
      classify(context, ab.segments<T, Where>(), cd.segments<T, Where>(), out);
    });
  });
}

nb::object intersect_pairs(const Context& context, nb::handle a, nb::handle b) {
  const Array ab(a);
  const Array cd(b);
  return ab.visit([&]<class T, Memory Where>() {
    return row_by_row<Intersection<T>, std::uint8_t, Where>(context, ab.shape[0], [&](auto out) {
      intersect(context, ab.segments<T, Where>(), cd.segments<T, Where>(), out);
    });
  });
}

nb::object pair_distances(const Context& context, nb::handle a, nb::handle b) {
  const Array ab(a);
  const Array cd(b);
  return ab.visit([&]<class T, Memory Where>() {
    return row_by_row<T, T, Where>(context, ab.shape[0], [&](auto out) {
      segment_distances(context, ab.segments<T, Where>(), cd.segments<T, Where>(), out);
    });
  });
}

AnyConvexPolygons convex_polygons(const Context& context, nb::handle vertex_array,
                                  nb::handle offset_array, bool on_device) {
  const Array vertices(vertex_array);
  const std::span<const std::int64_t> offsets = Array(offset_array).items<std::int64_t>();
  return vertices.visit([&]<class T, Memory>() {
    return call(context, vertices.size(), [&] {
      ConvexPolygons<T> polygons(vertices.items<Point<T>, T>(), offsets);
      if (!on_device) return AnyConvexPolygons{std::move(polygons)};
      return AnyConvexPolygons{DeviceConvexPolygons<T>(context, polygons)};
    });
  });
}

nb::object clip_segments(const Context& context, nb::handle segment_array,
                         const AnyConvexPolygons& any, nb::handle which_array) {
  const Array segments(segment_array);
  const bool has_which = !which_array.is_none();
  return segments.visit([&]<class T, Memory Where>() {
    const auto which = items_or_none<std::uint32_t, Where, std::int32_t>(which_array);
    return row_by_row<Clip<T>, std::uint8_t, Where>(context, segments.shape[0], [&](auto out) {
      if (has_which) {
        clip<T>(context, segments.segments<T, Where>(), any.as<T, Where>(), which, out);
      } else {
        clip<T>(context, segments.segments<T, Where>(), any.as<T, Where>(), out);
      }
    });
  });
}

}  // namespace

void bind_segments(nb::module_& core) {
  core.def("classify", &classify_pairs);
  core.def("intersect", &intersect_pairs);
  core.def("segment_distances", &pair_distances);
  const nb::class_<AnyConvexPolygons> convex(core, "ConvexPolygons");
  core.def("convex_polygons", &convex_polygons);
  core.def("clip", &clip_segments, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace transect::python
