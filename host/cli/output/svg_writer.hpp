#pragma once

#include <memory>

#include "cli/output/feature_writer.hpp"
#include "cli/output/staged_output.hpp"

namespace transect::cli {

/// Draws features as SVG, each with its fields as a tooltip. `output` is null for standard output.
[[nodiscard]] std::unique_ptr<FeatureWriter> make_svg_writer(StagedOutput* output,
                                                             const Schema& schema,
                                                             const Frame& frame);

}  // namespace transect::cli
