#pragma once

#include <cstdint>
#include <string>

#include "kernels/executor.hpp"
#include "transect/error.hpp"

namespace transect::TRANSECT_EXECUTOR {

inline constexpr std::uint32_t no_node = ~std::uint32_t{0};
inline constexpr std::uint32_t loop_flag = std::uint32_t{1} << 31;

/// A node's place in its chain.
struct alignas(16) Link {
  std::uint32_t highest;   ///< The chain's highest-numbered node, which serves as its name.
  std::uint32_t position;  ///< From the chain's head or, in a loop, from its lowest-numbered node.
  std::uint32_t length;
  std::uint32_t first;  ///< That head; or that lowest node, with `loop_flag`.

  [[nodiscard]] TRANSECT_RULE bool is_loop() const { return first >= loop_flag; }
  [[nodiscard]] TRANSECT_RULE std::uint32_t first_node() const { return first % loop_flag; }
};

/// Refuses more nodes than `rank_chains` takes.
inline void require_rankable(std::uint64_t count, const char* what) {
  if (count < std::uint64_t{1} << 31) return;
  throw InvalidInput("the job needs at least " + std::to_string(count) + " " + what +
                     ", and the limit is 2^31 - 1");
}

/// List ranking, in linear work and without a wait. `next` holds each node's successor or
/// `no_node`, and no two nodes share one.
[[nodiscard]] Scratch<Link> rank_chains(Executor& executor, const std::uint32_t* next,
                                        std::size_t size);

}  // namespace transect::TRANSECT_EXECUTOR
