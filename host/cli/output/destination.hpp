#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "cli/output/creation_options.hpp"
#include "cli/output/feature_writer.hpp"
#include "cli/output/staged_output.hpp"

namespace transect::cli {

/// What a command writes. For bodies, *.json names their own document and not a GeoJSON layer.
enum class Writes : std::uint8_t { features, bodies, raster };

struct OutputOptions {
  std::string path{};    ///< Empty for standard output.
  std::string format{};  ///< "CSV", "SVG" or a GDAL driver; empty to go by the extension.
  CreationOptions creation{};
  bool overwrite = false;
  /// Bytes for an index that a driver can only build in memory; 0 for no limit.
  std::size_t index_memory = 0;
  Writes writes = Writes::features;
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

  /// "CSV", "SVG", "JSON" or a GDAL driver.
  [[nodiscard]] const std::string& format() const { return format_; }
  /// For a command that writes the format itself. Null for standard output.
  [[nodiscard]] StagedOutput* file() const { return file_.get(); }
  [[nodiscard]] const CreationOptions& creation() const { return creation_; }

  /// Gives a format of vector tiles these zoom levels, unless the user has chosen the highest.
  void suggest_zooms(int least, int most);
  [[nodiscard]] bool takes_zooms() const;

  /// Whether rows go to a terminal, where progress would garble them.
  [[nodiscard]] bool is_terminal() const;
  /// Beside the output if that is a file, since the system's temporary folder may be in memory.
  [[nodiscard]] std::filesystem::path spill_folder() const;

 private:
  [[nodiscard]] std::unique_ptr<FeatureWriter> open_format(const Schema& schema,
                                                           const Frame& frame);

  std::string format_;
  CreationOptions creation_;
  std::size_t index_memory_;
  std::unique_ptr<StagedOutput> file_;
};

}  // namespace transect::cli
