#pragma once

namespace transect::bench {

/// Runs the rows that have been added, prints the report and returns the exit status. The arguments
/// are a folder for the report and its charts, then optionally a `Schedule`'s `only` and `seconds`.
int run_comparisons(int argc, char** argv);

}  // namespace transect::bench
