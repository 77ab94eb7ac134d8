#include "backend_rows.hpp"
#include "bench/blob.hpp"
#include "named_works.hpp"
#include "support/srtm_tile.hpp"

namespace transect::bench {
namespace {

using Spots = std::vector<Point<double>>;
using SharedPolygons = std::shared_ptr<const Polygons>;

SharedPolygons shared(const PolygonView& view) {
  return std::make_shared<const Polygons>(Polygons{
      buffer_of(view.coords), buffer_of(view.ring_offsets), buffer_of(view.polygon_offsets)});
}

/// Points, and polygons that are indexed already.
struct SpotInput {
  SharedPolygons polygons;
  Spots points;

  [[nodiscard]] double bytes() const { return bytes_in(points); }
};

template <Memory Where>
struct IndexedSpots {
  PolygonIndex<Where> index;
  BufferIn<Where, Point<double>> points;
};

std::shared_ptr<const IndexedSpots<Memory::host>> to_host(const Context& context,
                                                          const SpotInput& input) {
  return std::make_shared<IndexedSpots<Memory::host>>(
      IndexedSpots<Memory::host>{{context, *input.polygons}, buffer_of(input.points)});
}

IndexedSpots<Memory::device> to_device(const Context& context, const SpotInput& input) {
  return {{context, *input.polygons}, upload(context, input.points)};
}

/// A join includes building the index.
template <Memory Where>
struct OverlapInput {
  SharedPolygons indexed;
  std::shared_ptr<const BasicPolygons<Where>> queries;

  [[nodiscard]] double bytes() const { return bytes_in(indexed->coords, queries->coords); }
};

OverlapInput<Memory::device> to_device(const Context& context,
                                       const OverlapInput<Memory::host>& input) {
  const Polygons& queries = *input.queries;
  return {input.indexed, std::make_shared<const DevicePolygons>(DevicePolygons{
                             upload(context, queries.coords), upload(context, queries.ring_offsets),
                             upload(context, queries.polygon_offsets)})};
}

/// In a square from the origin.
SharedPolygons octagons(std::size_t count, double radius, double side, std::uint64_t seed) {
  Random random(seed);
  PolygonBuilder polygons;
  for (std::size_t i = 0; i < count; ++i) {
    const Point<double> centre{random.real(0, side), random.real(0, side)};
    polygons.add(regular_ring(8, centre, radius, random.real(0, 1)));
  }
  return shared(polygons);
}

constexpr double tile_side = 1200;

SharedPolygons tile_bands(double interval) {
  const Context context = Context::cpu();
  const auto tile = test::read_srtm_tile("N44W072");
  const ValueRange range = value_range(context, tile.raster()).value();
  return shared(isobands(context, tile.raster(), band_levels_at_interval(range, interval)));
}

/// A million points with coordinates from `low` to `high`.
template <class MakePolygons>
void add_locate_rows(const std::string& name, double low, double high, MakePolygons make_polygons) {
  const auto make = [=] {
    Random random(1);
    SpotInput input{make_polygons(), Spots(million)};
    for (Point<double>& p : input.points) p = {random.real(low, high), random.real(low, high)};
    return input;
  };
  add_rows(Work<SpotInput>("locate-" + name, million, make),
           []<Memory Where>(const Context& context, const IndexedSpots<Where>& input) {
             auto found = allocate<Where, std::int32_t>(context, input.points.size());
             input.index.locate(input.points, found);
             return found;
           });
}

template <class Make>
void add_overlap_rows(const std::string& name, std::size_t items, Make make) {
  add_rows(Work<OverlapInput<Memory::host>>("overlaps-" + name, items, make),
           []<Memory Where>(const Context& context, const OverlapInput<Where>& input) {
             const BasicPolygonView<Where> queries(*input.queries);
             return PolygonIndex<Where>(context, *input.indexed).join(queries).pairs;
           });
}

/// The graph of shortest paths: among all the corners of the obstacles.
void add_obstacle_rows() {
  constexpr std::size_t count = 125;
  const auto make = [] {
    SpotInput input{octagons(count, 0.02, 1, 1), {}};
    for (std::size_t i = 0; i < input.polygons->coords.size(); ++i) {
      if (i % 9 != 0) input.points.push_back(input.polygons->coords[i]);
    }
    return input;
  };
  add_rows(
      Work<SpotInput>("visibility-obstacles", 64 * count * count, make),
      [](const Context&, const auto& input) { return input.index.visibility(input.points).words; });
}

}  // namespace

void add_polygon_index_rows() {
  constexpr std::size_t shapes = 100'000;
  using Input = OverlapInput<Memory::host>;
  add_locate_rows("annuli", -1000, 1000, [] { return shared(concentric_rings(1000, 64, true)); });
  add_locate_rows("nested-discs", -1000, 1000,
                  [] { return shared(concentric_rings(1000, 64, false)); });
  add_overlap_rows("octagons", shapes, [] {
    return Input{octagons(shapes, 0.001, 1, 1), octagons(shapes, 0.001, 1, 2)};
  });
  add_obstacle_rows();
  if (!test::has_shared_data()) return;
  add_locate_rows("bands-100m", 0, tile_side, [] { return tile_bands(100); });
  add_locate_rows("bands-2m", 0, tile_side, [] { return tile_bands(2); });
  add_overlap_rows("octagons-in-bands", shapes,
                   [] { return Input{tile_bands(20), octagons(shapes, 0.36, tile_side, 1)}; });
  add_overlap_rows("bands-in-octagons", shapes,
                   [] { return Input{octagons(shapes, 0.36, tile_side, 1), tile_bands(20)}; });
}

}  // namespace transect::bench
