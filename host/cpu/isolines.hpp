#pragma once

#include <span>

#include "cpu/field.hpp"
#include "cpu/workers.hpp"
#include "transect/isolines.hpp"

namespace transect::cpu {

/// The ordered lines of a field that has at least one cell. `levels` labels them.
[[nodiscard]] Lines isolines(const Workers& workers, const Field& field,
                             std::span<const double> levels);

}  // namespace transect::cpu
