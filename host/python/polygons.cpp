#include <nanobind/stl/array.h>

#include "bindings.hpp"
#include "call.hpp"
#include "shapes.hpp"
#include "transect/transect.hpp"

namespace transect::python {
namespace {

/// Returns `work(polygons)`.
template <class Work>
auto on_polygons(const Context& context, const nb::tuple& arrays, const Work& work) {
  const PolygonView polygons = polygon_view(arrays);
  return call(context, polygons.coords.size(), [&] { return work(polygons); });
}

/// Binds a call that gives one item for each polygon, and has no options.
template <class Number, class Item>
void bind_fact(nb::module_& core, const char* name,
               Buffer<Item> (*fact)(const Context&, const PolygonView&)) {
  core.def(name, [fact](const Context& context, const nb::tuple& arrays) {
    Buffer<Item> items =
        on_polygons(context, arrays, [&](const PolygonView& view) { return fact(context, view); });
    return to_python<Number>(context, items);
  });
}

void bind_measures(nb::module_& core) {
  bind_fact<double>(core, "signed_areas", &signed_areas);
  bind_fact<std::int8_t>(core, "windings", &windings);
  bind_fact<double>(core, "bounds", &bounds);
  bind_fact<std::int64_t>(core, "extreme_vertices", &extreme_vertices);
  bind_fact<std::uint8_t, Classes>(core, "inspect", &classify);
  core.def("areas", [](const Context& context, const nb::tuple& arrays, bool non_zero) {
    Buffer<double> values = on_polygons(context, arrays, [&](const PolygonView& view) {
      return areas(context, view, fill_of(non_zero));
    });
    return to_python<double>(context, values);
  });
  core.def("contains", [](const Context& context, const nb::tuple& arrays, nb::handle point_array,
                          bool non_zero) {
    const PolygonView view = polygon_view(arrays);
    const auto points = Array(point_array).items<Point<double>, double>();
    Buffer<std::uint8_t> inside = call(context, view.coords.size() + points.size(), [&] {
      return contains(context, view, points, fill_of(non_zero));
    });
    return to_python<bool>(context, inside);
  });
}

/// Binds a call that makes shapes of polygons. `make` takes the context, the polygons and options.
template <class... Options, class Make>
void bind_maker(nb::module_& core, const char* name, Make make) {
  core.def(name, [make](const Context& context, const nb::tuple& arrays, Options... options) {
    return arrays_of(context, on_polygons(context, arrays, [&](const PolygonView& view) {
                       return make(context, view, options...);
                     }));
  });
}

void bind_pieces(nb::module_& core) {
  using In = const Context&;
  using View = const PolygonView&;
  bind_maker<bool, bool>(core, "simple", [](In context, View view, bool non_zero, bool one_ring) {
    return decompose_simple(context, view, {fill_of(non_zero), one_ring});
  });
  bind_maker<bool>(core, "monotone", [](In context, View view, bool non_zero) {
    return decompose_monotone(context, view, fill_of(non_zero));
  });
  bind_maker<bool, bool>(core, "triangles",
                         [](In context, View view, bool non_zero, bool delaunay) {
                           return decompose_triangles(context, view, {fill_of(non_zero), delaunay});
                         });
  bind_maker<bool, int>(core, "convex", [](In context, View view, bool non_zero, int most) {
    return decompose_convex(context, view, {fill_of(non_zero), most});
  });
  bind_maker<std::array<double, 4>, int, bool>(
      core, "cut", [](In context, View view, std::array<double, 4> b, int reach, bool non_zero) {
        return cut(context, view, {{b[0], b[1]}, {b[2], b[3]}},
                   {static_cast<Reach>(reach), fill_of(non_zero)});
      });
  bind_maker<std::array<double, 6>>(
      core, "transformed", [](In context, View view, std::array<double, 6> m) {
        return transformed(context, view, {m[0], m[1], m[2], m[3], m[4], m[5]});
      });
  core.def("triangulate", [](In context, const nb::tuple& arrays, bool non_zero, bool delaunay) {
    Triangles mesh = on_polygons(context, arrays, [&](View view) {
      return triangulate(context, view, {fill_of(non_zero), delaunay});
    });
    return nb::make_tuple(to_python<double>(context, mesh.vertices),
                          to_python<std::uint32_t>(context, mesh.corners),
                          to_python<std::int64_t>(context, mesh.offsets));
  });
}

/// A region's own `simplify` is used if there are tiles.
nb::list simplify_polygons(const Context& context, const nb::tuple& arrays, nb::handle tile_array,
                           double tolerance, bool plain, nb::handle pinned, nb::handle map) {
  const SimplifyOptions options{plain, items_or_none<std::uint8_t>(pinned),
                                items_or_none<std::int64_t>(map)};
  if (tile_array.is_none()) {
    return arrays_of(context, on_polygons(context, arrays, [&](const PolygonView& view) {
                       return simplify(context, view, tolerance, options);
                     }));
  }
  const auto tiles = Array(tile_array).items<TileIndex, std::int32_t>();
  return arrays_of(context, on_polygons(context, arrays, [&](const PolygonView& view) {
                     const Region region{copy_of(view), buffer_of(tiles)};
                     return Polygons(simplify(context, region, tolerance, options));
                   }));
}

nb::list simplify_lines(const Context& context, nb::handle coord_array, nb::handle offset_array,
                        nb::handle level_array, double tolerance, bool plain, nb::handle pinned,
                        nb::handle map) {
  const SimplifyOptions options{plain, items_or_none<std::uint8_t>(pinned),
                                items_or_none<std::int64_t>(map)};
  const auto coords = Array(coord_array).items<Point<double>, double>();
  const auto offsets = Array(offset_array).items<std::int64_t>();
  const auto level = Array(level_array).items<double>();
  Array::require(offsets.size() == level.size() + 1);
  return arrays_of(
      context, call(context, coords.size(), [&] {
        Polylines lines = simplify(context, LinesView(coords, offsets), tolerance, options);
        return Lines{std::move(lines.coords), std::move(lines.offsets), buffer_of(level)};
      }));
}

void bind_rings(nb::module_& core) {
  core.def("regular_polygon", [](const Context& context, std::array<double, 2> radius, int edges,
                                 double angle, std::array<double, 2> centre) {
    auto ring =
        buffer_of(regular_polygon({{radius[0], radius[1]}, edges, angle, {centre[0], centre[1]}}));
    return to_python<double>(context, ring);
  });
  core.def("rectangle", [](const Context& context, std::array<double, 4> box) {
    auto ring = buffer_of(rectangle({box[0], box[1], box[2], box[3]}));
    return to_python<double>(context, ring);
  });
}

}  // namespace

void bind_polygons(nb::module_& core) {
  const nb::arg given;
  const auto optional = nb::arg().none();
  core.def("simplify_polygons", &simplify_polygons, given, given, optional, given, given, optional,
           optional);
  core.def("simplify_lines", &simplify_lines, given, given, given, given, given, given, optional,
           optional);
  bind_measures(core);
  bind_pieces(core);
  bind_rings(core);
}

}  // namespace transect::python
