#pragma once

#include <string>

#include "bench/results.hpp"

// SVG. Every label is one of the benchmarks' own names, so none needs escaping.
namespace transect::bench {

/// A panel for each series: items a second against items, with a line for each back end.
std::string sizes_chart(const Results& results);

/// A bar for each peer that has a target: its time over that of one thread.
std::string peers_chart(const Results& results);

}  // namespace transect::bench
