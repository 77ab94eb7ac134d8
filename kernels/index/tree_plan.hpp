#pragma once

#include <cstdint>
#include <vector>

#include "kernels/executor.hpp"

// Which entries each block of a tree holds. Splitting each range of entries at its greatest gap
// defines a binary tree. Its largest subtrees that fit a block are the leaves; above them, each
// block takes as many of its splits as fit, from the root down.
// Blocks are filled from the root down. From the leaves up, rays among country borders take a third
// more steps.
namespace transect::TRANSECT_EXECUTOR {

/// Lane k of a block is over the leaves from `bounds[k]` up to `bounds[k + 1]`.
struct Division {
  std::uint32_t bounds[tree_width + 1];
  int lanes;
  std::uint32_t first_child;  ///< The blocks of the lanes that have one are consecutive.

  /// Whether a lane leads to a block of the next level, and not straight to a leaf.
  [[nodiscard]] TRANSECT_RULE bool is_block(int k) const { return bounds[k + 1] - bounds[k] > 1; }
};

struct TreePlan {
  std::uint32_t leaves;
  Scratch<std::uint32_t> leaf_starts;  ///< Where each leaf's entries start, then their end.
  /// Level by level from the root down; none if there is one leaf. Their order within a level
  /// depends on the schedule, and has no effect on any query.
  Scratch<Division> blocks;
  std::vector<std::uint32_t> level_starts;  ///< In `blocks`, and then their end.
};

/// Takes the gaps of a `TreeOrder`. Waits to learn sizes: once, unless the tree is very uneven.
[[nodiscard]] TreePlan plan_tree(Executor& executor, const std::uint8_t* gaps, std::size_t size);

}  // namespace transect::TRANSECT_EXECUTOR
