#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/output/feature_writer.hpp"
#include "cli/output/staged_output.hpp"

namespace transect::cli {

struct OutputOptions {
  std::string path{};    ///< Empty for standard output.
  std::string format{};  ///< "CSV", "SVG" or a GDAL driver; empty to go by the extension.
  std::vector<std::string> layer_options{};
  bool overwrite = false;
};

/// Where a command's result goes. Make it first, so that a bad output stops the run before the
/// work.
class Destination {
 public:
  explicit Destination(const OutputOptions& options);

  /// The writer must not outlive this object. Only pictures use the frame. Progress is shown
  /// if the number of features is given.
  [[nodiscard]] std::unique_ptr<FeatureWriter> open(const Schema& schema, const Frame& frame,
                                                    std::size_t features = 0);

 private:
  [[nodiscard]] std::unique_ptr<FeatureWriter> open_format(const Schema& schema,
                                                           const Frame& frame);

  std::string format_;
  std::vector<std::string> layer_options_;
  std::unique_ptr<StagedOutput> file_;
};

}  // namespace transect::cli
