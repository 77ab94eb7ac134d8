#include "bindings.hpp"
#include "call.hpp"
#include "convex.hpp"
#include "shapes.hpp"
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

nb::object visibility(const Context& context, const AnyWalls& any, nb::handle row_array,
                      nb::handle column_array) {
  const bool square = column_array.is_none();
  const auto look = [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
    const auto rows = Array(row_array).items<Point<T>, T, Where>();
    const auto columns = square ? rows : Array(column_array).items<Point<T>, T, Where>();
    BitMatrix<Where> matrix = call<Where>(context, rows.size() * columns.size(), [&] {
      return square ? walls.visibility(rows) : walls.visibility(rows, columns);
    });
    return to_python<std::uint64_t>(context, matrix.words);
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

}  // namespace

void bind_queries(nb::module_& core) {
  const nb::arg given;
  const auto optional = nb::arg().none();
  const nb::class_<AnyWalls> walls(core, "Walls");
  core.def("walls", &make_walls);
  core.def("cast_rays", &cast_rays, given, given, given, optional, optional, given);
  core.def("visibility", &visibility, given, given, given, optional);
  core.def("join", &join, given, given, optional, given, given, given, given);
  core.def("count", &count, given, given, optional, given);

  const nb::class_<AnyConvexIndex> convex(core, "ConvexIndex");
  core.def("convex_index", &make_convex_index);
  core.def("clip_all", &clip_all);

  const nb::class_<AnyPolygonIndex> polygons(core, "PolygonIndex");
  core.def("polygon_index", &make_polygon_index);
  core.def("locate", &locate);
  core.def("containing", &containing);
}

}  // namespace transect::python
