#include "bench/survey.hpp"

#include <cmath>

#include "bench/operations.hpp"
#include "bench/query_works.hpp"

namespace transect::bench {
namespace {

using Name = const std::string&;

int side_of(std::size_t cells) {
  return std::max(static_cast<int>(std::lround(std::sqrt(cells))), 2);
}

template <Memory Where>
BasicPolygons<Where> region_polygons(const Context& context, const BasicRaster<Where>& raster) {
  const auto labels =
      std::visit([](const auto* samples) { return Labels(samples); }, raster.samples);
  return regions(context, BasicLabelImage<Where>{labels, raster.rows, raster.columns});
}

/// Rounding decides most of these, so they take the exact paths that random input never does.
void add_degenerate_rows() {
  constexpr std::size_t count = 100'000;
  add_rows(pairs<float>("intersect-ties", count, Ends::lattice), run_intersect);
  add_rows(pairs<float>("intersect-one-line", count, Ends::collinear), run_intersect);
  add_rows(pairs<double>("intersect-float64-one-line", count, Ends::collinear), run_intersect);
  add_rows(clips<float>("clip-ties", count, Ends::lattice, 1), run_clip);
  add_rows(clips<double>("clip-float64-ties", count, Ends::lattice, 1), run_clip);
  add_rows(ties("isolines-ties", side_of(count), {1}), run_isolines);
  add_rows(ties("isobands-ties", side_of(count), {0, 1, 2}), run_isobands);
  add_rows(ties("isobands-extended", side_of(count), {0, 1, 2}),
           [](const Context& context, const auto& input) {
             auto raster = input.raster();
             raster.nodata = 2;
             raster.grid = {.period = static_cast<double>(raster.columns), .extend = true};
             return isobands(context, raster, input.levels);
           });
  add_rows(ties("regions", side_of(count), {1}), [](const Context& context, const auto& input) {
    return region_polygons(context, input.raster());
  });
  add_rows(joins<double>("join-ties", count, Layout::lattice), run_join);
  add_rows(rays("raycast-ties", count, Layout::lattice), run_raycast);
}

void add_row_by_row_series() {
  const auto singles = [](Name name, std::size_t n) { return pairs<float>(name, n, Ends::random); };
  const auto doubles = [](Name name, std::size_t n) {
    return pairs<double>(name, n, Ends::random);
  };
  add_series("classify", 34, singles, run_classify);
  add_series("classify-float64", 66, doubles, run_classify);
  add_series("intersect", 64, singles, run_intersect);
  add_series("distances", 40, singles, [](const Context& context, const auto& input) {
    auto out = records_for<float>(context, input.ab);
    segment_distances(context, input.ab, input.cd, out);
    return out;
  });
  add_series(
      "clip", 60,
      [](Name name, std::size_t n) { return clips<float>(name, n, Ends::random, 1000); }, run_clip);
}

void add_contour_series() {
  const auto square = [](Name name, std::size_t n) {
    return terrain(name, side_of(n), side_of(n), 20);
  };
  add_series("value-range", 4, square, []<class Input>(const Context& context, const Input& input) {
    const std::vector range{value_range(context, input.raster()).value()};
    if constexpr (std::is_same_v<Input, LineInput>) {
      return buffer_of(range);
    } else {
      return upload(context, range);
    }
  });
  add_series("isolines", 20, square, run_isolines);
  add_series("isobands", 50, square, run_isobands);
  static constexpr int mask_side = 64;
  add_series(
      "isobands-stack", 20,
      [](Name name, std::size_t n) {
        const int masks = std::max(static_cast<int>(n / mask_side / mask_side), 1);
        return terrain(name, masks * mask_side, mask_side, 3);
      },
      [](const Context& context, const auto& input) {
        auto first = input.raster();
        const std::int64_t count = std::exchange(first.rows, mask_side) / mask_side;
        return isobands(context, BasicRasterStack(first, count), input.levels);
      });
  for (const int subdivide : {0, 3}) {
    add_series(
        subdivide == 0 ? "trace" : "trace-subdivided", 10,
        [=](Name name, std::size_t n) { return cave_work(name, side_of(n), subdivide); },
        run_trace);
  }
}

void add_query_series() {
  add_series(
      "join", 200, [](Name name, std::size_t n) { return joins<float>(name, n, Layout::random); },
      run_join);
  const auto random_rays = [](Name name, std::size_t n) { return rays(name, n, Layout::random); };
  add_series("raycast", 80, random_rays, run_raycast);
  add_series("any-hit", 40, random_rays,
             []<Memory Where>(const Context& context, const IndexedRays<Where>& input) {
               auto hit = allocate<Where, std::uint8_t>(context, input.rays.size());
               input.walls.any_hit(input.rays, hit);
               return hit;
             });
  add_series("sweep", 90, random_rays, run_sweep(0.001));
  add_series(
      "visibility", 1,
      [](Name name, std::size_t n) {
        return points(name, n, std::lround(std::sqrt(2 * n) + 0.5), 0, false);
      },
      [](const Context&, const auto& input) { return input.walls.visibility(input.points).words; });
  const auto random_points = [](Name name, std::size_t n) { return points(name, n, n, 0); };
  const auto near_walls = [](Name name, std::size_t n) { return points(name, n, n, 0, false); };
  add_series("nearest", 140, near_walls,
             []<Memory Where>(const Context& context, const IndexedPoints<Where>& input) {
               auto found = allocate<Where, NearestWall<double>>(context, input.points.size());
               input.walls.nearest(input.points, found);
               return found;
             });
  add_series("within", 100, near_walls, [](const Context&, const auto& input) {
    return input.walls.within(input.points, 0.015).pairs;
  });
  add_series("locate", 60, random_points,
             []<Memory Where>(const Context& context, const IndexedPoints<Where>& input) {
               auto found = allocate<Where, std::int32_t>(context, input.points.size());
               input.polygons.locate(input.points, found);
               return found;
             });
  add_series("containing", 80, random_points, [](const Context&, const auto& input) {
    return input.polygons.containing(input.points).pairs;
  });
  add_series(
      "clip-all", 400, [](Name name, std::size_t n) { return points(name, n, 0, n); },
      [](const Context&, const auto& input) { return input.convex.clip(input.segments).records; });
}

}  // namespace

void add_survey_rows() {
  add_copy_rows();
  add_degenerate_rows();
  add_row_by_row_series();
  add_contour_series();
  add_query_series();
}

}  // namespace transect::bench
