#pragma once

#include <vector>

#include "cpu/field.hpp"
#include "runtime/workers.hpp"
#include "transect/buffer.hpp"

// Quick passes over a field's ranks. The field has at least one cell.
namespace transect::cpu {

/// Sorted by key. Except on a seam, most sides of a straight stretch are `skipped`.
[[nodiscard]] Buffer<rules::BorderSide> find_border(const Workers& workers, const Field& field);

/// For each row of cells, how many line segments it has at the most.
[[nodiscard]] std::vector<std::uint64_t> count_segments(const Workers& workers, const Field& field);

}  // namespace transect::cpu
