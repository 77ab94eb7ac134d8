#pragma once

#include <cmath>

#include "transect/rules/elementary.hpp"
#include "transect/rules/noise.hpp"

// Functions for the functors that `trace` takes; expressions call the same ones. Unlike the C
// library's they give the same bits on every CPU and GPU, and a loop over them vectorises.
// Each returns NaN if an argument is NaN. Only the sign and payload of a NaN may vary.
namespace transect::math {

inline constexpr double pi = 0x1.921fb54442d18p+1;

TRANSECT_RULE double abs(double x) { return std::fabs(x); }
TRANSECT_RULE double floor(double x) { return std::floor(x); }
TRANSECT_RULE double sqrt(double x) { return std::sqrt(x); }

/// A zero result is +0: a GPU's instruction for these would otherwise prefer -0.
TRANSECT_RULE double min(double a, double b) {
  return rules::nan_if(std::isnan(a), rules::lesser(a, b) + 0);
}
TRANSECT_RULE double max(double a, double b) {
  return rules::nan_if(std::isnan(a), rules::greater(a, b) + 0);
}

/// Within 2 ulp up to |x| = 2^47, where doubles lie 1/32 radian apart. NaN beyond.
TRANSECT_RULE double sin(double x) { return rules::turned_sine(x, 0); }
TRANSECT_RULE double cos(double x) { return rules::turned_sine(x, 1); }

/// Within 1 ulp.
TRANSECT_RULE double exp(double x) { return rules::exponential(x); }

/// Within 1.5 ulp, and free of overflow and underflow on the way.
TRANSECT_RULE double hypot(double x, double y) { return rules::hypotenuse(x, y); }

/// Smooth gradient noise within [-1, 1], with features about 1 wide. It is 0 where x and y are both
/// whole, and repeats every 2^32. Any finite number is a seed; an infinite argument gives NaN.
TRANSECT_RULE double noise(double x, double y, double seed = 0) {
  return rules::noise_octave(x, y, seed, 1);
}

inline constexpr int max_octaves = 16;

/// `noise` plus finer copies, each with twice the frequency and half the amplitude of the last.
/// Within (-2, 2). The count is a template argument because an inner loop would not vectorise.
template <int Octaves>
  requires(Octaves >= 1 && Octaves <= max_octaves)
TRANSECT_RULE double fractal_noise(double x, double y, double seed = 0) {
  const double finest = rules::noise_octave(x, y, seed, 1 << (Octaves - 1));
  if constexpr (Octaves == 1) {
    return finest;
  } else {
    return fractal_noise<Octaves - 1>(x, y, seed) + finest;
  }
}

}  // namespace transect::math
