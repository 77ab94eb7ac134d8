#pragma once

#include "transect/context.hpp"

namespace transect::cli {

/// Prints the version, the back ends and devices, and the instruction set.
void print_info(const Context& context);

}  // namespace transect::cli
