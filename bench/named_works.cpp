#include "named_works.hpp"

#include "bench/fractal.hpp"
#include "support/scenes.hpp"
#include "support/srtm_tile.hpp"

namespace transect::bench {
namespace {

constexpr std::size_t single_calls = 100'000;

Work<LineInput> fractal_lines(const char* name, int side, int levels) {
  return {name, static_cast<std::size_t>(side) * side,
          [=] { return LineInput{fractal(side), fractal_levels(levels)}; }};
}

template <auto levels_over>
LineInput real_tile() {
  const auto tile = test::read_srtm_tile("N44W072");
  return {tile, levels_over(value_range(Context::cpu(), tile.raster()).value(), 20, 0.3)};
}

LineInput white_noise() {
  Random random(3);
  return {make_grid<float>(2048, 2048, [&](int, int) { return random.real(-1, 1); }), {0.0}};
}

}  // namespace

using FloatPairs = Work<PairInput<float>>;
using FloatClips = Work<ClipInput<float>>;

const FloatPairs classify_random = pairs<float>("classify", usual_size, Ends::random);
const FloatPairs classify_lattice = pairs<float>("classify-lattice", usual_size, Ends::lattice);
const FloatPairs classify_shared_ends =
    pairs<float>("classify-shared-ends", usual_size, Ends::shared);
const FloatPairs intersect_random = pairs<float>("intersect", usual_size, Ends::random);
const FloatPairs intersect_lattice = pairs<float>("intersect-lattice", usual_size, Ends::lattice);
const FloatPairs intersect_shared_ends =
    pairs<float>("intersect-shared-ends", usual_size, Ends::shared);
const FloatPairs intersect_one_by_one =
    pairs<float>("intersect-batch-of-one", single_calls, Ends::random);
const Work<PairInput<double>> classify_float64 =
    pairs<double>("classify-float64", usual_size, Ends::random);
const Work<PairInput<double>> intersect_float64 =
    pairs<double>("intersect-float64", usual_size, Ends::random);

const FloatClips clip_hexagon = clips<float>("clip", usual_size, Ends::random, 1);
const FloatClips clip_indexed = clips<float>("clip-indexed", usual_size, Ends::random, 1000);
const FloatClips clip_lattice = clips<float>("clip-lattice", usual_size, Ends::lattice, 1);
const FloatClips clip_one_by_one = clips<float>("clip-batch-of-one", single_calls, Ends::random, 1);
const Work<ClipInput<double>> clip_float64 =
    clips<double>("clip-float64", usual_size, Ends::random, 1);

const Work<LineInput> lines_real_tile("lines-N44W072", 1201 * 1201, real_tile<levels_at_interval>);
const Work<LineInput> lines_fractal_1 = fractal_lines("lines-fractal-1", 4096, 1);
const Work<LineInput> lines_fractal_20 = fractal_lines("lines-fractal-20", 4096, 20);
const Work<LineInput> lines_noise("lines-noise", 2048 * 2048, white_noise);
const Work<LineInput> lines_ties = ties("lines-noise-ties", 2048, {1.0});
const Work<LineInput> bands_real_tile("bands-N44W072", std::size_t{1201} * 1201,
                                      real_tile<band_levels_at_interval>);
const Work<LineInput> bands_noise("bands-noise", std::size_t{2048} * 2048,
                                  [] { return LineInput{white_noise().grid, {-2, 0, 2}}; });
const Work<TraceInput> trace_expression = cave_work("trace-expression", 1024, 0);
const Work<TraceInput> trace_functor = cave_work("trace-functor", 1024, 0);
const Work<TraceInput> trace_subdivided = cave_work("trace-subdivided", 1024, 3);
const Work<LineInput> lines_large_1 = fractal_lines("lines-fractal-16384-1", 16384, 1);
const Work<LineInput> lines_large_20 = fractal_lines("lines-fractal-16384-20", 16384, 20);

RayInput with_rays(std::vector<Segment<float>> walls, double length) {
  Box box{walls[0].start.x, walls[0].start.y, walls[0].start.x, walls[0].start.y};
  for (const Segment<float>& wall : walls) {
    for (const Point<float>& p : {wall.start, wall.end}) {
      box = {std::fmin(box.x0, p.x), std::fmin(box.y0, p.y), std::fmax(box.x1, p.x),
             std::fmax(box.y1, p.y)};
    }
  }
  if (length == 0) length = std::max(box.x1 - box.x0, box.y1 - box.y0) / 4;
  Random random(5);
  RayInput input{std::move(walls), std::vector<Segment<float>>(million)};
  for (Segment<float>& ray : input.rays) {
    ray = any_direction<float>(random, {random.real(box.x0, box.x1), random.real(box.y0, box.y1)},
                               length);
  }
  return input;
}

const Work<JoinInput<double>> join_random = joins<double>("join-random", million, Layout::random);
const Work<RayInput> rays_level("rays-e1m5", million,
                                [] { return with_rays(test::read_level<float>("e1m5-walls")); });
const Work<RayInput> sweeps_level("sweeps-e1m5", million,
                                  [] { return with_rays(test::read_level<float>("e1m5-walls")); });

}  // namespace transect::bench
