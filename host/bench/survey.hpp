#pragma once

#include <string>

#include "bench/results.hpp"

// The rows of `transect bench`. They need no peer and no data.
namespace transect::bench {

/// Each back end's bandwidth.
void add_copy_rows();

/// Those, and a series of sizes for each operation that has a GPU form.
void add_survey_rows();

/// A table with each series at its largest size, and the sizes from which the GPU wins.
[[nodiscard]] std::string summary(const Results& results);

}  // namespace transect::bench
