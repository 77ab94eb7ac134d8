#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/arguments/values.hpp"
#include "cli/output/destination.hpp"
#include "transect/isobands.hpp"
#include "transect/isolines.hpp"

namespace transect::cli {

/// What the features of a contour layer are, and what their fields are called.
struct ContourLayout {
  bool polygonize = false;
  bool three_d = false;
  std::string elevation_name = "level";
  std::string min_name = "low";
  std::string max_name = "high";
  /// If given, lines get the field `index`, which marks every so-manyth level.
  std::optional<int> index_every{};
  /// Whether there are the fields `band` and `time`, which tell the slices of a raster apart.
  bool has_band = false;
  bool has_time = false;
};

void add_layout_options(CLI::App& command, ContourLayout& layout);
/// Throws `InvalidInput` if two fields would have one name.
void check_field_names(const ContourLayout& layout);

/// A frame around the outermost samples.
[[nodiscard]] Frame frame_of(const Raster& raster, const std::string& title);

/// Writes a feature for each line or polygon. A picture spreads its colours over the levels.
class ContourWriter {
 public:
  ContourWriter(const ContourLayout& layout, std::vector<double> levels, const Crs& crs,
                const Frame& frame, Destination& destination);

  /// The levels whose lines are index lines, ascending.
  void mark_index_levels(std::vector<double> levels) { index_levels_ = std::move(levels); }
  /// Sets the band and time of the features that follow. The time must outlive those.
  void start_slice(int band, std::string_view time);

  void write(const Lines& lines);
  void write(const Bands& bands);
  void finish() { writer_->finish(); }

  [[nodiscard]] std::size_t features() const { return features_; }

 private:
  [[nodiscard]] std::uint32_t colour_of(double level) const;

  ContourLayout layout_;
  std::vector<Value> values_;  ///< Of the latest feature.
  std::vector<double> index_levels_;
  std::vector<double> levels_;  ///< Ascending: the level of each line, or the low end of each band.
  std::unique_ptr<FeatureWriter> writer_;
  std::size_t features_ = 0;
};

}  // namespace transect::cli
