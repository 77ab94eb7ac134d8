#include <nanobind/stl/array.h>

#include "bindings.hpp"
#include "call.hpp"
#include "convex.hpp"
#include "shapes.hpp"
#include "transect/distance_field.hpp"
#include "transect/polygon_index.hpp"
#include "transect/walls.hpp"

namespace transect::python {
namespace {

/// An index in either precision and either memory.
template <template <class, Memory> class Index>
struct AnyIndex {
  std::variant<Index<float, Memory::host>, Index<double, Memory::host>,
               Index<float, Memory::device>, Index<double, Memory::device>>
      any;
};

using AnyWalls = AnyIndex<Walls>;
using AnyConvexIndex = AnyIndex<ConvexIndex>;

struct AnyPolygonIndex {
  std::variant<PolygonIndex<Memory::host>, PolygonIndex<Memory::device>> any;
};

RelationMask mask_of(unsigned bits) {
  RelationMask mask;
  for (unsigned i = 0; i <= static_cast<unsigned>(Relation::invalid); ++i) {
    if ((bits >> i & 1) != 0) mask = mask | static_cast<Relation>(i);
  }
  return mask;
}

/// The pairs, the next query, and the records or None.
template <class Found>
nb::tuple match_arrays(const Context& context, Found found, bool with_records = true) {
  nb::object records = nb::none();
  if constexpr (requires { found.records; }) {
    if (with_records) records = to_python<std::uint8_t>(context, found.records);
  }
  return nb::make_tuple(to_python<std::uint32_t>(context, found.pairs), found.next, records);
}

template <class T, Memory Where>
std::optional<BasicSegments<T, Where>> segments_or_none(nb::handle array) {
  if (array.is_none()) return std::nullopt;
  return Array(array).segments<T, Where>();
}

AnyWalls make_walls(const Context& context, nb::handle segment_array) {
  const Array segments(segment_array);
  return segments.visit([&]<class T, Memory Where>() {
    return call<Where>(context, segments.shape[0], [&] {
      return AnyWalls{Walls<T, Where>(context, segments.segments<T, Where>())};
    });
  });
}

nb::object cast_rays(const Context& context, const AnyWalls& any, nb::handle ray_array,
                     nb::handle start, nb::handle ignore, bool any_hit) {
  const auto cast = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    const auto rays = Array(ray_array).segments<T, Where>();
    const RayOptions<T, Where> options{items_or_none<T, Where>(start),
                                       items_or_none<std::int32_t, Where>(ignore)};
    if (any_hit) {
      return row_by_row<std::uint8_t, bool, Where>(
          context, rays.size(), [&](auto out) { walls.any_hit(rays, out, options); });
    }
    return row_by_row<RayHit<T>, std::uint8_t, Where>(
        context, rays.size(), [&](auto out) { walls.raycast(rays, out, options); });
  };
  return std::visit(cast, any.any);
}

/// The radius is one number, or an array.
nb::object sweep(const Context& context, const AnyWalls& any, nb::handle ray_array,
                 nb::handle start, nb::handle ignore, nb::handle radius) {
  const auto cast = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    const auto rays = Array(ray_array).segments<T, Where>();
    const RayOptions<T, Where> options{items_or_none<T, Where>(start),
                                       items_or_none<std::int32_t, Where>(ignore)};
    const auto with = [&](const auto& radii) {
      return row_by_row<SweepHit<T>, std::uint8_t, Where>(
          context, rays.size(), [&](auto out) { walls.sweep(rays, radii, out, options); });
    };
    return nb::isinstance<nb::float_>(radius) ? with(nb::cast<double>(radius))
                                              : with(Array(radius).items<T, T, Where>());
  };
  return std::visit(cast, any.any);
}

nb::object nearest(const Context& context, const AnyWalls& any, nb::handle point_array,
                   double max_distance) {
  const auto look = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    const auto points = Array(point_array).items<Point<T>, T, Where>();
    return row_by_row<NearestWall<T>, std::uint8_t, Where>(
        context, points.size(), [&](auto out) { walls.nearest(points, out, max_distance); });
  };
  return std::visit(look, any.any);
}

nb::tuple within(const Context& context, const AnyWalls& any, nb::handle query_array,
                 double distance, std::size_t first, std::size_t limit) {
  const Array array(query_array);
  const auto match = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    const auto with = [&](const auto& queries) {
      return match_arrays(context, call<Where>(context, walls.size() * queries.size(), [&] {
                            return walls.within(queries, distance, {first, limit});
                          }));
    };
    return array.holds_segments() ? with(array.segments<T, Where>())
                                  : with(array.items<Point<T>, T, Where>());
  };
  return std::visit(match, any.any);
}

/// Without columns, the matrix is that of the rows among themselves.
template <class T, Memory Where, class Index, class... Options>
nb::object visibility_words(const Context& context, const Index& index, nb::handle row_array,
                            nb::handle column_array, Options... options) {
  const bool square = column_array.is_none();
  const auto rows = Array(row_array).items<Point<T>, T, Where>();
  const auto columns = square ? rows : Array(column_array).items<Point<T>, T, Where>();
  BitMatrix<Where> matrix = call<Where>(context, rows.size() * columns.size(), [&] {
    return square ? index.visibility(rows, options...)
                  : index.visibility(rows, columns, options...);
  });
  return to_python<std::uint64_t>(context, matrix.words);
}

nb::object visibility(const Context& context, const AnyWalls& any, nb::handle rows,
                      nb::handle columns, double radius) {
  const auto look = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    return visibility_words<T, Where>(context, walls, rows, columns, radius);
  };
  return std::visit(look, any.any);
}

nb::list visible_from(const Context& context, const AnyWalls& any, nb::handle point_array,
                      std::array<double, 4> box) {
  const auto look = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    const auto points = Array(point_array).items<Point<T>, T>();
    return arrays_of(context, call(context, walls.size() + points.size(), [&] {
                       return walls.visible_from(points, {box[0], box[1], box[2], box[3]});
                     }));
  };
  return std::visit(look, any.any);
}

/// Without segments, the walls are joined with themselves.
nb::tuple join(const Context& context, const AnyWalls& any, nb::handle segment_array,
               unsigned relations, bool intersections, std::size_t first, std::size_t limit) {
  const JoinOptions options{mask_of(relations), intersections, {first, limit}};
  const auto match = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    const auto segments = segments_or_none<T, Where>(segment_array);
    const std::size_t pairs = walls.size() * (segments ? segments->size() : walls.size());
    return match_arrays(
        context,
        call<Where>(
            context, pairs,
            [&] { return segments ? walls.join(*segments, options) : walls.self_join(options); }),
        intersections);
  };
  return std::visit(match, any.any);
}

std::uint64_t count(const Context& context, const AnyWalls& any, nb::handle segment_array,
                    unsigned relations) {
  const auto match = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    const auto segments = segments_or_none<T, Where>(segment_array);
    const std::size_t pairs = walls.size() * (segments ? segments->size() : walls.size());
    return call<Where>(context, pairs, [&] {
      return segments ? walls.count(*segments, mask_of(relations))
                      : walls.self_count(mask_of(relations));
    });
  };
  return std::visit(match, any.any);
}

AnyConvexIndex make_convex_index(const Context& context, const AnyConvexPolygons& polygons,
                                 bool on_device) {
  const auto make = [&]<class T>(const ConvexPolygons<T>& convex) {
    return call(context, convex.size(), [&] {
      return on_device ? AnyConvexIndex{ConvexIndex<T, Memory::device>(context, convex)}
                       : AnyConvexIndex{ConvexIndex<T>(context, convex)};
    });
  };
  return std::holds_alternative<ConvexPolygons<float>>(polygons.any)
             ? make(polygons.as<float, Memory::host>())
             : make(polygons.as<double, Memory::host>());
}

nb::tuple clip_all(const Context& context, const AnyConvexIndex& any, nb::handle segment_array,
                   std::size_t first, std::size_t limit) {
  const auto match = [&]<class T, Memory Where>(const ConvexIndex<T, Where>& index) {
    const auto segments = Array(segment_array).segments<T, Where>();
    return match_arrays(context, call<Where>(context, index.size() * segments.size(),
                                             [&] { return index.clip(segments, {first, limit}); }));
  };
  return std::visit(match, any.any);
}

AnyPolygonIndex make_polygon_index(const Context& context, const nb::tuple& arrays, bool non_zero,
                                   bool on_device) {
  const PolygonView polygons = polygon_view(arrays);
  return call(context, polygons.coords.size(), [&] {
    return on_device
               ? AnyPolygonIndex{PolygonIndex<Memory::device>(context, polygons, fill_of(non_zero))}
               : AnyPolygonIndex{PolygonIndex<>(context, polygons, fill_of(non_zero))};
  });
}

nb::object locate(const Context& context, const AnyPolygonIndex& any, nb::handle point_array) {
  const auto look = [&]<Memory Where>(const PolygonIndex<Where>& index) {
    const auto points = Array(point_array).items<Point<double>, double, Where>();
    return row_by_row<std::int32_t, std::int32_t, Where>(
        context, points.size(), [&](auto out) { index.locate(points, out); });
  };
  return std::visit(look, any.any);
}

nb::tuple containing(const Context& context, const AnyPolygonIndex& any, nb::handle point_array,
                     std::size_t first, std::size_t limit) {
  const auto match = [&]<Memory Where>(const PolygonIndex<Where>& index) {
    const auto points = Array(point_array).items<Point<double>, double, Where>();
    return match_arrays(context, call<Where>(context, points.size(), [&] {
                          return index.containing(points, {first, limit});
                        }));
  };
  return std::visit(match, any.any);
}

nb::tuple overlaps(const Context& context, const AnyPolygonIndex& any, const nb::tuple& arrays,
                   bool non_zero, std::size_t first, std::size_t limit) {
  const auto match = [&]<Memory Where>(const PolygonIndex<Where>& index) {
    return visit_shapes<Where>(arrays, fill_of(non_zero), [&](const auto& shapes) {
      return match_arrays(context, call<Where>(context, index.size() * shapes.coords.size(),
                                               [&] { return index.join(shapes, {first, limit}); }));
    });
  };
  return std::visit(match, any.any);
}

nb::object obstacle_visibility(const Context& context, const AnyPolygonIndex& any, nb::handle rows,
                               nb::handle columns) {
  const auto look = [&]<Memory Where>(const PolygonIndex<Where>& index) {
    return visibility_words<double, Where>(context, index, rows, columns);
  };
  return std::visit(look, any.any);
}

/// A strip's samples in one row, the whole grid's shape, and the strip's transform.
nb::tuple measure_field(const Context& context, const nb::tuple& arrays, bool non_zero,
                        std::array<double, 4> box, double cell, std::int64_t first_row,
                        std::int64_t most_rows) {
  const FieldGrid grid{{box[0], box[1], box[2], box[3]}, cell, first_row, most_rows};
  DistanceField field = visit_shapes(arrays, fill_of(non_zero), [&](const auto& shapes) {
    return call(context, many_items, [&] { return distance_field(context, shapes, grid); });
  });
  const GeoTransform& t = field.transform;
  return nb::make_tuple(
      to_python<double>(context, field.values), nb::make_tuple(grid.rows(), field.columns),
      nb::make_tuple(t.x0, t.x_per_column, t.x_per_row, t.y0, t.y_per_column, t.y_per_row));
}

}  // namespace

void bind_queries(nb::module_& core) {
  const nb::arg given;
  const auto optional = nb::arg().none();
  const nb::class_<AnyWalls> walls(core, "Walls");
  core.def("walls", &make_walls);
  core.def("cast_rays", &cast_rays, given, given, given, optional, optional, given);
  core.def("sweep", &sweep, given, given, given, optional, optional, given);
  core.def("nearest", &nearest);
  core.def("within", &within);
  core.def("visibility", &visibility, given, given, given, optional, given);
  core.def("visible_from", &visible_from);
  core.def("join", &join, given, given, optional, given, given, given, given);
  core.def("count", &count, given, given, optional, given);

  const nb::class_<AnyConvexIndex> convex(core, "ConvexIndex");
  core.def("convex_index", &make_convex_index);
  core.def("clip_all", &clip_all);

  const nb::class_<AnyPolygonIndex> polygons(core, "PolygonIndex");
  core.def("polygon_index", &make_polygon_index);
  core.def("locate", &locate);
  core.def("containing", &containing);
  core.def("overlaps", &overlaps);
  core.def("obstacle_visibility", &obstacle_visibility, given, given, given, optional);

  core.def("distance_field", &measure_field);
}

}  // namespace transect::python
