#include "support/query_runner.hpp"

#include "support/garbage.hpp"

namespace transect::test {
namespace {

/// Moves data to and from the memory of an index.
template <Memory Where>
struct Bus {
  const Context& context;

  template <class Item>
  [[nodiscard]] auto in(std::span<const Item> items) const {
    if constexpr (Where == Memory::host) {
      return buffer_of(items);
    } else {
      return upload(context, items);
    }
  }

  template <class Item>
  [[nodiscard]] auto room(std::size_t size) const {
    return in<Item>(garbage<Item>(size));
  }

  template <class Item>
  [[nodiscard]] Buffer<Item> out(Buffer<Item> items) const {
    return items;
  }
  template <class Item>
  [[nodiscard]] Buffer<Item> out(const DeviceBuffer<Item>& items) const {
    return download(context, items);
  }
  [[nodiscard]] Matches<> out(Matches<Where> matches) const {
    return {out(std::move(matches.pairs)), matches.next};
  }
  template <class Record>
  [[nodiscard]] MatchesWith<Record> out(MatchesWith<Record, Where> matches) const {
    return {{out(std::move(matches.pairs)), matches.next}, out(std::move(matches.records))};
  }
  [[nodiscard]] BitMatrix<> out(BitMatrix<Where> matrix) const {
    return {matrix.rows, matrix.columns, out(std::move(matrix.words))};
  }
};

/// The result of `call(bus)`, on the host.
template <class Call>
auto over_bus(const Runner& runner, const Call& call) {
  const auto run = [&](const auto& bus) { return bus.out(call(bus)); };
  return runner.memory() == Memory::host ? run(Bus<Memory::host>{runner.context()})
                                         : run(Bus<Memory::device>{runner.context()});
}

/// The same with `call(bus, walls)`.
template <class Variant, class Call>
auto with_walls(const Context& context, const Variant& variant, const Call& call) {
  return std::visit(
      [&]<class T, Memory Where>(const Walls<T, Where>& walls) {
        const Bus<Where> bus{context};
        return bus.out(call(bus, walls));
      },
      variant);
}

}  // namespace

template <class T>
WallsOn<T>::WallsOn(const Runner& runner, Batch walls)
    : context_(runner.context()),
      walls_(runner.memory() == Memory::host
                 ? decltype(walls_)(Walls(context_, walls))
                 : decltype(walls_)(Walls(context_, upload(context_, walls)))) {}

template <class T>
Buffer<RayHit<T>> WallsOn<T>::raycast(Batch rays, const RayOptions<T>& options) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    auto hits = bus.template room<RayHit<T>>(rays.size());
    walls.raycast(bus.in(rays), hits, {bus.in(options.start), bus.in(options.ignore)});
    return hits;
  });
}

template <class T>
Buffer<std::uint8_t> WallsOn<T>::any_hit(Batch rays, const RayOptions<T>& options) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    auto blocked = bus.template room<std::uint8_t>(rays.size());
    walls.any_hit(bus.in(rays), blocked, {bus.in(options.start), bus.in(options.ignore)});
    return blocked;
  });
}

template <class T>
BitMatrix<> WallsOn<T>::visibility(Points points, double radius) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    return walls.visibility(bus.in(points), radius);
  });
}

template <class T>
BitMatrix<> WallsOn<T>::visibility(Points rows, Points columns) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    return walls.visibility(bus.in(rows), bus.in(columns));
  });
}

template <class T>
MatchesWith<Intersection<T>> WallsOn<T>::join(Batch segments, const JoinOptions& options) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    return walls.join(bus.in(segments), options);
  });
}

template <class T>
MatchesWith<Intersection<T>> WallsOn<T>::self_join(const JoinOptions& options) const {
  return with_walls(context_, walls_,
                    [&](const auto&, const auto& walls) { return walls.self_join(options); });
}

template <class T>
Buffer<SweepHit<T>> WallsOn<T>::sweep(Batch rays, double radius,
                                      const RayOptions<T>& options) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    auto hits = bus.template room<SweepHit<T>>(rays.size());
    walls.sweep(bus.in(rays), radius, hits, {bus.in(options.start), bus.in(options.ignore)});
    return hits;
  });
}

template <class T>
Buffer<SweepHit<T>> WallsOn<T>::sweep(Batch rays, std::span<const T> radii,
                                      const RayOptions<T>& options) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    auto hits = bus.template room<SweepHit<T>>(rays.size());
    walls.sweep(bus.in(rays), bus.in(radii), hits, {bus.in(options.start), bus.in(options.ignore)});
    return hits;
  });
}

template <class T>
Buffer<NearestWall<T>> WallsOn<T>::nearest(Points points, double limit) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    auto found = bus.template room<NearestWall<T>>(points.size());
    walls.nearest(bus.in(points), found, limit);
    return found;
  });
}

template <class T>
Matches<> WallsOn<T>::within(Points points, double distance, const Page& page) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    return walls.within(bus.in(points), distance, page);
  });
}

template <class T>
Matches<> WallsOn<T>::within(Batch segments, double distance, const Page& page) const {
  return with_walls(context_, walls_, [&](const auto& bus, const auto& walls) {
    return walls.within(bus.in(segments), distance, page);
  });
}

template <class T>
std::uint64_t WallsOn<T>::count(Batch segments, RelationMask mask) const {
  return std::visit(
      [&]<Memory Where>(const Walls<T, Where>& walls) {
        return walls.count(Bus<Where>{context_}.in(segments), mask);
      },
      walls_);
}

template <class T>
std::uint64_t WallsOn<T>::self_count(RelationMask mask) const {
  return std::visit([&](const auto& walls) { return walls.self_count(mask); }, walls_);
}

template <class T>
MatchesWith<Clip<T>> clip_all(const Runner& runner, std::span<const Segment<T>> segments,
                              const ConvexPolygons<T>& polygons, const Page& page) {
  return over_bus(runner, [&]<Memory Where>(const Bus<Where>& bus) {
    return ConvexIndex<T, Where>(bus.context, polygons).clip(bus.in(segments), page);
  });
}

Matches<> containing(const Runner& runner, const PolygonView& polygons,
                     std::span<const Point<double>> points, Fill fill, const Page& page) {
  return over_bus(runner, [&]<Memory Where>(const Bus<Where>& bus) {
    return PolygonIndex<Where>(bus.context, polygons, fill).containing(bus.in(points), page);
  });
}

Buffer<std::int32_t> locate(const Runner& runner, const PolygonView& polygons,
                            std::span<const Point<double>> points, Fill fill) {
  return over_bus(runner, [&]<Memory Where>(const Bus<Where>& bus) {
    auto found = bus.template room<std::int32_t>(points.size());
    PolygonIndex<Where>(bus.context, polygons, fill).locate(bus.in(points), found);
    return found;
  });
}

Matches<> join(const Runner& runner, const PolygonView& polygons, const LinesView& lines,
               const Page& page) {
  return over_bus(runner, [&]<Memory Where>(const Bus<Where>& bus) {
    return PolygonIndex<Where>(bus.context, polygons)
        .join(BasicLinesView<Where>(bus.in(lines.coords), bus.in(lines.offsets)), page);
  });
}

Matches<> join(const Runner& runner, const PolygonView& polygons, const PolygonView& others,
               const Page& page) {
  return over_bus(runner, [&]<Memory Where>(const Bus<Where>& bus) {
    return PolygonIndex<Where>(bus.context, polygons)
        .join(BasicPolygonView<Where>(bus.in(others.coords), bus.in(others.ring_offsets),
                                      bus.in(others.polygon_offsets), others.fill),
              page);
  });
}

BitMatrix<> visibility(const Runner& runner, const PolygonView& obstacles,
                       std::span<const Point<double>> rows,
                       std::span<const Point<double>> columns) {
  return over_bus(runner, [&]<Memory Where>(const Bus<Where>& bus) {
    const PolygonIndex<Where> index(bus.context, obstacles);
    return columns.empty() ? index.visibility(bus.in(rows))
                           : index.visibility(bus.in(rows), bus.in(columns));
  });
}

template class WallsOn<float>;
template class WallsOn<double>;
template MatchesWith<Clip<float>> clip_all(const Runner&, std::span<const Segment<float>>,
                                           const ConvexPolygons<float>&, const Page&);
template MatchesWith<Clip<double>> clip_all(const Runner&, std::span<const Segment<double>>,
                                            const ConvexPolygons<double>&, const Page&);

}  // namespace transect::test
