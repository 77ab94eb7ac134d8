#pragma once

#include <memory>

#include "cli/output/feature_writer.hpp"
#include "cli/output/staged_output.hpp"

namespace transect::cli {

/// Writes CSV, with any geometry in a last column named WKT. Unlike GDAL's driver it keeps every
/// bit of a number. `output` is null for standard output.
[[nodiscard]] std::unique_ptr<FeatureWriter> make_csv_writer(StagedOutput* output,
                                                             const Schema& schema);

}  // namespace transect::cli
