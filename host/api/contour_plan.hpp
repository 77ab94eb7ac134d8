#pragma once

#include <span>
#include <vector>

#include "transect/rules/raster_field.hpp"

namespace transect::detail {

/// What contouring settles before it reads a sample. Throws `InvalidInput` for bad levels, and for
/// a geotransform under which float64 cannot keep the contract.
class ContourPlan {
 public:
  ContourPlan(std::span<const double> levels, const GeoTransform& transform, std::int64_t rows,
              std::int64_t columns);

  /// Strictly ascending.
  [[nodiscard]] const std::vector<double>& levels() const { return levels_; }

  template <class Sample>
  [[nodiscard]] std::vector<rules::Value<Sample>> thresholds() const {
    using Value = rules::Value<Sample>;
    std::vector<Value> least;
    least.reserve(levels_.size());
    for (const double level : levels_) {
      const auto nearest =
          static_cast<Value>(std::is_integral_v<Sample> ? std::ceil(level) : level);
      least.push_back(nearest < level
                          ? std::nextafter(nearest, std::numeric_limits<Value>::infinity())
                          : nearest);
    }
    return least;
  }

  /// The arrays are those above, in the memory that holds the samples.
  template <class Sample>
  [[nodiscard]] rules::RasterField<Sample> field(const rules::SampleGrid<Sample>& samples,
                                                 const double* levels,
                                                 const rules::Value<Sample>* thresholds) const {
    return {samples,  levels,     thresholds, static_cast<std::int32_t>(levels_.size()),
            spacing_, transform_, passages_};
  }

 private:
  std::vector<double> levels_;
  GeoTransform transform_;
  rules::Passages passages_;
  rules::Spacing spacing_{};
};

}  // namespace transect::detail
