#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cli/input/ring_input.hpp"
#include "cli/input/segment_input.hpp"
#include "cli/run/job.hpp"

// Generated input for the demo. All of it lies in a field 3 wide and 2 high.
namespace transect::cli {

/// The heights of an island in metres, row by row. Any grid size shows the same island.
[[nodiscard]] std::vector<float> island_heights(std::size_t rows, std::size_t columns,
                                                const Job& job);

/// Segments of one length in random directions. Whatever the seed, segment i lies near the same
/// spot, so that about half the pairs from two seeds meet.
[[nodiscard]] SegmentInput scattered_segments(std::size_t count, double length, std::uint32_t seed);

[[nodiscard]] RingInput central_hexagon();

}  // namespace transect::cli
