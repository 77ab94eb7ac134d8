#pragma once

#include <string>

#include "bench/results.hpp"

namespace transect::bench {

/// The hardware and every figure, in Markdown.
std::string report(const Results& results);

}  // namespace transect::bench
