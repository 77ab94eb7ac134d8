#pragma once

#include "bench/query_works.hpp"
#include "bench/works.hpp"

// The works of one size that both Transect's back ends and the peers run.
namespace transect::bench {

inline constexpr std::size_t usual_size = 4'000'000;
inline constexpr std::size_t million = 1'000'000;

/// The expression of the `trace_` works, as a functor.
inline constexpr auto cave = [](double x, double y) {
  return math::sin(0.021 * x) * math::cos(0.017 * y) + 0.5 * math::sin(0.043 * x + 0.051 * y) +
         0.25 * math::sin(0.11 * x - 0.093 * y) - 0.1;
};

extern const Work<PairInput<float>> classify_random, classify_lattice, classify_shared_ends;
extern const Work<PairInput<float>> intersect_random, intersect_lattice, intersect_shared_ends;
extern const Work<PairInput<double>> classify_float64, intersect_float64;
extern const Work<PairInput<float>> intersect_one_by_one;
extern const Work<ClipInput<float>> clip_hexagon, clip_indexed, clip_lattice, clip_one_by_one;
extern const Work<ClipInput<double>> clip_float64;
extern const Work<LineInput> lines_real_tile, bands_real_tile;  ///< Need the real data.
extern const Work<LineInput> lines_fractal_1, lines_fractal_20, lines_noise, bands_noise,
    lines_ties;
extern const Work<TraceInput> trace_expression, trace_functor, trace_subdivided;

/// Large enough to fill a data-centre GPU.
extern const Work<LineInput> lines_large_1, lines_large_20;

/// A million rays of one length, which start anywhere in the walls' box and point in any direction.
/// A length of 0 means a quarter of the box's longer side.
RayInput with_rays(std::vector<Segment<float>> walls, double length = 0);

extern const Work<JoinInput<double>> join_random;
extern const Work<RayInput> rays_level, sweeps_level;  ///< Need the real data.
/// Of the level's player.
inline constexpr float agent_radius = 16;

}  // namespace transect::bench
