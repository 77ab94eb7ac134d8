#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands/contour_crop.hpp"
#include "cli/commands/contour_levels.hpp"
#include "cli/gdal/reprojection.hpp"
#include "transect/finish.hpp"

namespace transect::cli {

/// What `contour` does to its lines or bands before it writes them.
struct ContourFinishOptions {
  FinishOptions steps{};  ///< Without `project`.
  std::string to_crs{};
  std::string crop{};  ///< A file.
};

void add_finish_options(CLI::App& command, ContourFinishOptions& options);

/// Those options, for a raster in a CRS and within some bounds.
class ContourFinish {
 public:
  /// Throws `InvalidInput` if the raster cannot be moved to the output's CRS.
  ContourFinish(const ContourFinishOptions& options, const Context& context, const Crs& crs,
                const Box& bounds);

  [[nodiscard]] const FinishOptions& steps() const { return steps_; }
  /// To be applied after those steps.
  [[nodiscard]] const std::optional<ContourCrop>& crop() const { return crop_; }
  /// These two are the output's.
  [[nodiscard]] const Crs& crs() const { return crs_; }
  [[nodiscard]] const Box& shown_bounds() const { return bounds_; }
  /// Of the raster's bounds, by area.
  [[nodiscard]] double shown_share() const { return share_; }

 private:
  void move_to(const Crs& crs);

  FinishOptions steps_;
  Crs crs_;
  Box bounds_;
  double share_ = 1;
  std::optional<ContourCrop> crop_;
};

/// Every so-manyth of the levels. Those of an interval are counted from its offset, and others
/// from the lowest.
[[nodiscard]] std::vector<double> index_levels(const LevelOptions& options,
                                               std::vector<double> levels, int every);

}  // namespace transect::cli
