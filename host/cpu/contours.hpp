#pragma once

#include <span>

#include "backend/contours.hpp"
#include "cpu/field.hpp"
#include "runtime/workers.hpp"

namespace transect::cpu {

/// The ordered lines of a field that has at least one cell. `levels` labels them.
[[nodiscard]] detail::Contours contours(const Workers& workers, const Field& field,
                                        std::span<const double> levels, detail::Extras extras);

}  // namespace transect::cpu
