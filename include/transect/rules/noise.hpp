#pragma once

#include <cmath>
#include <cstdint>

#include "transect/rules/elementary.hpp"

// Gradient noise with a quintic blend, as in Perlin, "Improving Noise". A hash takes the place of
// the permutation table, since look-ups do not vectorise.
namespace transect::rules {

/// MurmurHash3's finaliser: each bit of the result depends on every bit of the key.
TRANSECT_RULE std::uint32_t scrambled(std::uint32_t key) {
  key = (key ^ (key >> 16)) * 0x85ebca6bU;
  key = (key ^ (key >> 13)) * 0xc2b2ae35U;
  return key ^ (key >> 16);
}

/// The height at (dx, dy) of a plane through a lattice point. Each component of its gradient has a
/// random sign and a magnitude within [0, 1], more often large than small.
TRANSECT_RULE double lattice_plane(std::uint32_t key, double dx, double dy) {
  const std::uint32_t hash = scrambled(key);
  const double a = static_cast<std::int32_t>(hash) * 0x1p-31;
  const double b = static_cast<std::int32_t>(hash << 16) * 0x1p-31;
  return std::fma(a * (2 - std::fabs(a)), dx, b * (2 - std::fabs(b)) * dy);
}

TRANSECT_RULE double blended(double from, double to, double t) {
  return std::fma(t * t * t * polynomial(t, 10.0, -15.0, 6.0), to - from, from);
}

TRANSECT_RULE double gradient_noise(double x, double y, double seed) {
  const double column = std::floor(x);
  const double row = std::floor(y);
  const double dx = x - column + (seed - seed);  // NaN unless the seed is finite.
  const double dy = y - row;

  const std::uint64_t seed_bits = bits_of(seed + 0.0);  // -0 is the same seed as 0.
  const std::uint32_t salt = scrambled(scrambled(static_cast<std::uint32_t>(seed_bits >> 32)) +
                                       static_cast<std::uint32_t>(seed_bits) + 1);
  // Each row has a scrambled key of its own, so that no shift of the lattice repeats the pattern.
  const auto i = static_cast<std::uint32_t>(bits_of(column + rounder));
  const auto j = static_cast<std::uint32_t>(bits_of(row + rounder));
  const std::uint32_t near = scrambled(j ^ salt) + salt + i;
  const std::uint32_t far = scrambled((j + 1) ^ salt) + salt + i;
  return blended(
      blended(lattice_plane(near, dx, dy), lattice_plane(near + 1, dx - 1, dy), dx),
      blended(lattice_plane(far, dx, dy - 1), lattice_plane(far + 1, dx - 1, dy - 1), dx), dy);
}

/// One term of fractal noise; at frequency 1, the noise itself.
TRANSECT_RULE double noise_octave(double x, double y, double seed, double frequency) {
  // Shifts of 1000 times the golden ratio and root 2 keep the octaves' lattices and patterns apart.
  const double u = std::fma(x, frequency, (frequency - 1) * 1618.033988749895);
  const double v = std::fma(y, frequency, (frequency - 1) * 1414.213562373095);
  return gradient_noise(u, v, seed) * (1 / frequency);
}

}  // namespace transect::rules
