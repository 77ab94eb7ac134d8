#include "cli/commands/contour_finish.hpp"

#include <cpl_error.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "cli/commands/commands.hpp"
#include "transect/error.hpp"
#include "transect/levels.hpp"

namespace transect::cli {

void add_finish_options(CLI::App& command, ContourFinishOptions& options) {
  command
      .add_option("--to-crs", options.to_crs,
                  "The output's CRS, such as EPSG:3857; areas and tolerances are in its units")
      ->type_name("CRS")
      ->check([](const std::string& text) -> std::string {
        const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);
        const Crs crs = parse_crs(text);
        if (!crs) return "'" + text + "' is not a CRS code, WKT or PROJ string";
        const bool is_flat = OSRIsProjected(crs.get()) != 0 || OSRIsGeographic(crs.get()) != 0;
        return is_flat ? "" : "'" + text + "' is neither a projected nor a geographic CRS";
      });
  command
      .add_option("--min-area", options.steps.min_area,
                  "Drop closed lines of less area, with what is inside them")
      ->transform(non_negative_number());
  command.add_option("--tile", options.steps.tile, "Cut the output every N cells")
      ->type_name("N")
      ->check(at_least(1));
  command.add_option("--simplify", options.steps.simplify, simplify_help)
      ->transform(non_negative_number());
  command
      .add_option("--smooth", options.steps.smooth,
                  "Round corners within this distance, keeping the topology")
      ->transform(non_negative_number());
  command.add_option("--crop", options.crop, "Keep the parts inside a layer's polygons")
      ->type_name("REGION");
}

ContourFinish::ContourFinish(const ContourFinishOptions& options, const Context& context,
                             const Crs& crs, const Box& bounds)
    : steps_(options.steps), crs_(crs), bounds_(bounds) {
  if (!options.to_crs.empty()) move_to(parse_crs(options.to_crs));
  if (options.crop.empty()) return;
  crop_.emplace(context, options.crop, crs_);
  const Box whole = std::exchange(bounds_, crop_->narrowed(bounds_));
  const auto area = [](const Box& box) { return (box.x1 - box.x0) * (box.y1 - box.y0); };
  if (area(whole) > 0) share_ = area(bounds_) / area(whole);
}

void ContourFinish::move_to(const Crs& crs) {
  const Crs from = std::exchange(crs_, crs);
  if (!from) throw InvalidInput("it has no CRS, which --to-crs needs");
  if (is_same_crs(from, crs_)) return;
  const auto reprojection = std::make_shared<const Reprojection>(from, crs_);
  const auto image = reprojection->image_of(bounds_);
  if (!image) throw InvalidInput("it has no place in " + crs_name(crs_.get()));
  if (image->is_torn) {
    throw InvalidInput("it runs over an edge of " + crs_name(crs_.get()) +
                       ", such as the antimeridian; choose another CRS, or warp it with gdalwarp");
  }
  bounds_ = image->bounds;
  steps_.project = [reprojection](std::span<Point<double>> points) { (*reprojection)(points); };
}

std::vector<double> index_levels(const LevelOptions& options, std::vector<double> levels,
                                 int every) {
  std::ranges::sort(levels);
  levels.erase(std::ranges::unique(levels).begin(), levels.end());
  const auto is_index = [&](std::size_t i) {
    if (!options.interval) return i % every == 0;
    const double steps = std::round((levels[i] - options.offset) / *options.interval);
    // A listed level may lie between two of the interval's.
    return std::fmod(steps, every) == 0 &&
           !levels_at_interval({levels[i], levels[i]}, *options.interval, options.offset).empty();
  };
  std::vector<double> chosen;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (is_index(i)) chosen.push_back(levels[i]);
  }
  return chosen;
}

}  // namespace transect::cli
