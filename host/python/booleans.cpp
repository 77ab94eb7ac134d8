#include "transect/booleans.hpp"

#include <nanobind/stl/optional.h>

#include <array>

#include "bindings.hpp"
#include "call.hpp"
#include "shapes.hpp"
#include "transect/measure.hpp"
#include "transect/reshape.hpp"

// Booleans and offsets. Polygons come as their arrays and whether the fill rule is non-zero.
namespace transect::python {
namespace {

PolygonView filled_view(const nb::tuple& arrays, bool non_zero) {
  return polygon_view(arrays).filled(fill_of(non_zero));
}

/// Returns `work(view)` for lines or polygons.
template <class Work>
auto on_shapes(const Context& context, const nb::tuple& arrays, bool non_zero, const Work& work) {
  return visit_shapes(arrays, fill_of(non_zero), [&](const auto& view) {
    return call(context, view.coords.size(), [&] { return work(view); });
  });
}

nb::list combine(const Context& context, int operation, const nb::tuple& a, bool a_non_zero,
                 const nb::tuple& b, bool b_non_zero) {
  constexpr std::array operations{&intersection, &union_of, &difference, &symmetric_difference};
  const PolygonView first = filled_view(a, a_non_zero);
  const PolygonView second = filled_view(b, b_non_zero);
  return arrays_of(context, call(context, first.coords.size() + second.coords.size(),
                                 [&] { return operations.at(operation)(context, first, second); }));
}

nb::list overlay_layers(const Context& context, int how, const nb::tuple& a, bool a_non_zero,
                        const nb::tuple& b, bool b_non_zero) {
  const PolygonView first = filled_view(a, a_non_zero);
  const PolygonView second = filled_view(b, b_non_zero);
  return arrays_of(context, call(context, many_items, [&] {
                     return overlay(context, first, second, static_cast<Overlay>(how));
                   }));
}

nb::list dissolve_groups(const Context& context, const nb::tuple& arrays, bool non_zero,
                         nb::handle group_array) {
  const PolygonView polygons = filled_view(arrays, non_zero);
  const auto groups = items_or_none<std::int64_t>(group_array);
  return arrays_of(context, call(context, polygons.coords.size(),
                                 [&] { return dissolve(context, polygons, groups); }));
}

nb::list crop_shapes(const Context& context, const nb::tuple& arrays, bool non_zero,
                     const nb::tuple& region_arrays, bool region_non_zero) {
  const PolygonView region = filled_view(region_arrays, region_non_zero);
  return visit_shapes(arrays, fill_of(non_zero), [&](const auto& view) {
    return arrays_of(context, call(context, view.coords.size() + region.coords.size(),
                                   [&] { return crop(context, view, region); }));
  });
}

template <class Enum>
std::optional<Enum> chosen(std::optional<int> place) {
  return place ? std::optional(static_cast<Enum>(*place)) : std::nullopt;
}

nb::list inflate_shapes(const Context& context, const nb::tuple& arrays, bool non_zero,
                        double distance, double mitre_limit, std::optional<int> join,
                        std::optional<int> cap, std::optional<double> tolerance) {
  const InflateOptions options{mitre_limit, {}, chosen<Join>(join), chosen<Cap>(cap), tolerance};
  return arrays_of(context, on_shapes(context, arrays, non_zero, [&](const auto& view) {
                     return inflate(context, view, distance, options);
                   }));
}

}  // namespace

void bind_booleans(nb::module_& core) {
  const nb::arg given;
  const auto optional = nb::arg().none();
  core.def("combine", &combine);
  core.def("overlay", &overlay_layers);
  core.def("dissolve", &dissolve_groups, given, given, given, optional);
  core.def("crop", &crop_shapes);
  core.def("inflate", &inflate_shapes, given, given, given, given, given, optional, optional,
           optional);
  core.def("minkowski_sum",
           [](const Context& context, const nb::tuple& arrays, bool non_zero, nb::handle ring) {
             const PolygonView polygons = filled_view(arrays, non_zero);
             const auto convex = Array(ring).items<Point<double>, double>();
             return arrays_of(context, call(context, polygons.coords.size() + convex.size(), [&] {
                                return minkowski_sum(context, polygons, convex);
                              }));
           });
  core.def("convex_hull", [](const Context& context, const nb::tuple& arrays) {
    return arrays_of(context, on_shapes(context, arrays, false, [&](const auto& view) {
                       return convex_hull(context, view);
                     }));
  });
  core.def("lengths", [](const Context& context, const nb::tuple& arrays) {
    Buffer<double> values =
        on_shapes(context, arrays, false, [&](const auto& view) { return lengths(context, view); });
    return to_python<double>(context, values);
  });
  core.def("centroids", [](const Context& context, const nb::tuple& arrays, bool non_zero) {
    Buffer<Point<double>> points = on_shapes(
        context, arrays, non_zero, [&](const auto& view) { return centroids(context, view); });
    return to_python<double>(context, points);
  });
}

}  // namespace transect::python
