#pragma once

#include <gdal.h>

#include <memory>

#include "cli/output/creation_options.hpp"
#include "cli/output/feature_writer.hpp"
#include "cli/output/staged_output.hpp"

namespace transect::cli {

/// Writes a layer through a GDAL driver. The chosen options replace the ones that
/// are set to keep every coordinate bit and the row order. Unless `index_memory` is 0, a
/// FlatGeobuf index that would take more bytes than that is an error.
[[nodiscard]] std::unique_ptr<FeatureWriter> make_layer_writer(StagedOutput& output,
                                                               GDALDriverH driver,
                                                               const CreationOptions& chosen,
                                                               const Schema& schema,
                                                               std::size_t index_memory);

}  // namespace transect::cli
