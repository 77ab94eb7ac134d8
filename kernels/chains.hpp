#pragma once

#include <cstdint>

#include "stream.hpp"
#include "transect/device_memory.hpp"

namespace transect::TRANSECT_KERNELS {

inline constexpr std::uint32_t no_node = ~std::uint32_t{0};

/// A node's place in its chain.
struct alignas(16) Link {
  std::uint32_t highest;   ///< The chain's highest-numbered node, which serves as its name.
  std::uint32_t position;  ///< From the chain's head or, in a loop, from its lowest-numbered node.
  std::uint32_t length;
  std::uint32_t is_loop;
};

/// List ranking. `next` holds each node's successor or `no_node`, and no two nodes share one. There
/// are fewer than 2^31 nodes. Takes linear work, and waits on the stream log(longest chain) times.
[[nodiscard]] DeviceBuffer<Link> rank_chains(Stream& stream, DeviceSpan<const std::uint32_t> next);

}  // namespace transect::TRANSECT_KERNELS
