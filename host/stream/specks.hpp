#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "backend/contours.hpp"
#include "runtime/workers.hpp"
#include "stream/tiling.hpp"
#include "transect/finish.hpp"

namespace transect::stream {

/// Drops *specks*, the closed lines of under `min_area`, before polygons are closed.
///
/// A whole speck shows by its area, and so do the closed lines inside it. But a speck may also hold
/// samples of the border, at a void or on a seam. A survey of the whole raster finds those, so that
/// the open lines that end there can go too, and the border can take the rank around the speck.
class Specks {
 public:
  Specks(const FinishOptions& finish, const std::optional<Tiling>& tiling)
      : finish_(finish), tiling_(tiling) {}

  /// The survey takes each window's border before the lines that pass through it. `origin` is the
  /// place in the raster of the sample from which grid edges are counted.
  void survey_border(std::span<const rules::BorderSide> sides, rules::GridPoint origin);
  void survey_lines(const Workers& workers, const detail::Contours& lines);
  void end_survey() { border_samples_ = {}; }

  /// For each line, 1 if it is to go. The lines have their edges.
  [[nodiscard]] std::vector<std::uint8_t> find(const Workers& workers,
                                               const detail::Contours& lines,
                                               rules::GridPoint origin) const;
  void mend(std::span<rules::BorderSide> sides, rules::GridPoint origin, bool mirrored) const;

 private:
  /// The largest speck around a sample.
  struct Cover {
    double area;
    std::int32_t level;
    bool is_hill;

    [[nodiscard]] std::int32_t rank_outside() const { return is_hill ? level : level + 1; }
  };

  /// Of each line; infinite for an open one.
  [[nodiscard]] std::vector<double> areas(const Workers& workers,
                                          const detail::Contours& lines) const;
  void cover_run(rules::GridPoint first, rules::GridPoint last, const Cover& cover);
  [[nodiscard]] const Cover* cover_of(rules::GridPoint sample) const;
  [[nodiscard]] bool is_covered(rules::GridEdge edge, std::int32_t level) const;

  const FinishOptions& finish_;
  std::optional<Tiling> tiling_;
  std::vector<rules::GridPoint> border_samples_;  ///< Ascending.
  std::unordered_map<rules::GridPoint, Cover> covers_;
};

/// Removes the lines for which `gone` is not 0.
void remove_lines(detail::Contours& lines, std::span<const std::uint8_t> gone);

}  // namespace transect::stream
