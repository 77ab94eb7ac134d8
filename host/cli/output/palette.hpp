#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

// The colours of all pictures, as 0xRRGGBB.
namespace transect::cli::palette {

inline constexpr std::uint32_t background = 0x0e1621;
inline constexpr std::uint32_t faint = 0x3d4d61;
inline constexpr std::uint32_t text = 0xb8c7d9;
inline constexpr std::uint32_t first_input = 0x56b4e9;
inline constexpr std::uint32_t second_input = 0x4fd1a5;
inline constexpr std::uint32_t answer = 0xffb347;

[[nodiscard]] inline std::uint32_t half_as_bright(std::uint32_t colour) {
  return (colour >> 1) & 0x7f7f7f;
}

/// Colours that tell neighbours apart.
[[nodiscard]] inline std::uint32_t distinct(std::size_t number) {
  constexpr std::array<std::uint32_t, 5> colours{first_input, answer, second_input, 0xf2789f,
                                                 0xb69cff};
  return colours[number % colours.size()];
}

/// From deep water at 0 through green and sand to snow at 1.
[[nodiscard]] inline std::uint32_t elevation(double height) {
  constexpr std::array<std::uint32_t, 7> stops{0x1f4e8c, 0x2a8fbd, 0x3fc1a0, 0xa5d96a,
                                               0xf4cf62, 0xf08c54, 0xfff1e6};
  const double at = (height > 0 ? std::min(height, 1.0) : 0) * (stops.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(at), stops.size() - 2);
  std::uint32_t colour = 0;
  for (const unsigned shift : {16U, 8U, 0U}) {
    const double channel =
        std::lerp((stops[below] >> shift) & 0xffU, (stops[below + 1] >> shift) & 0xffU,
                  at - static_cast<double>(below));
    colour |= static_cast<std::uint32_t>(std::lround(channel)) << shift;
  }
  return colour;
}

}  // namespace transect::cli::palette
