#include <algorithm>
#include <limits>

#include "bindings.hpp"
#include "call.hpp"
#include "convex.hpp"
#include "transect/clip.hpp"
#include "transect/pairs.hpp"

namespace transect::python {
namespace {

/// 4 or 8 for host segments that can be read as they are, and otherwise 0.
std::size_t segment_precision(nb::handle object) {
  if (!Array::is_plain(object)) return 0;
  const Array array(object);
  return array.holds_segments() ? array.scalar.size : 0;
}

/// A contiguous row of host integers as int32, -1 standing for any beyond it; otherwise None.
nb::object narrow_indices(const Context& context, nb::handle object) {
  if (!Array::is_plain(object)) return nb::none();
  const Array array(object);
  if (array.dimensions != 1 || !array.is_contiguous()) return nb::none();
  if (array.scalar == scalar_of<std::int32_t>) return nb::borrow(object);
  if (array.scalar == scalar_of<std::uint32_t>) {
    return numpy_array({array.data, scalar_of<std::int32_t>, array.size(), 0}, nb::borrow(object));
  }
  if (array.scalar != scalar_of<std::int64_t>) return nb::none();
  const std::span<const std::int64_t> wide = array.items<std::int64_t>();
  return row_by_row<std::int32_t, std::int32_t, Memory::host>(context, wide.size(), [&](auto out) {
    std::ranges::transform(wide, out.begin(), [](std::int64_t index) {
      return std::in_range<std::int32_t>(index) ? static_cast<std::int32_t>(index) : -1;
    });
  });
}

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
    const auto which = has_which ? Array(which_array).items<std::uint32_t, std::int32_t, Where>()
                                 : SpanIn<Where, const std::uint32_t>();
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
  core.def("segment_precision", &segment_precision, nb::arg().none());
  core.def("narrow_indices", &narrow_indices);
  core.def("classify", &classify_pairs);
  core.def("intersect", &intersect_pairs);
  const nb::class_<AnyConvexPolygons> convex(core, "ConvexPolygons");
  core.def("convex_polygons", &convex_polygons);
  core.def("clip", &clip_segments, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace transect::python
