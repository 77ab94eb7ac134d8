#pragma once

#include <span>
#include <vector>

#include "backend/automatic_choice.hpp"
#include "backend/queued_upload.hpp"
#include "transect/raster.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::detail {

enum class Shapes : std::uint8_t { lines, bands };

/// Where a window lies in a larger raster.
struct Seams {
  std::int32_t first_row = 0;
  bool goes_on = false;
  std::int32_t first_column = 0;
  bool goes_on_right = false;
};

/// What contouring settles before it reads a sample. Throws `InvalidInput` for bad levels, and for
/// a geotransform under which float64 cannot keep the contract.
class ContourPlan {
 public:
  /// For rasters of this one's size, sample type and geotransform, or windows of them.
  template <Memory Where>
  ContourPlan(Shapes shapes, std::span<const double> levels, const BasicRaster<Where>& raster)
      : ContourPlan(shapes, levels, raster.samples, raster.transform, raster.rows, raster.columns) {
  }

  /// Strictly ascending.
  [[nodiscard]] const std::vector<double>& levels() const { return levels_; }
  /// Whether the raster has no cells, or the levels make no line or band.
  [[nodiscard]] bool gives_nothing() const { return gives_nothing_; }
  [[nodiscard]] bool mirrored() const { return passages_.mirrored(); }
  /// Those that lie between two levels.
  [[nodiscard]] rules::LevelRange bands() const {
    return {1, static_cast<std::int32_t>(levels_.size())};
  }

  [[nodiscard]] rules::AnyRasterField field(const Raster& raster, Seams seams = {}) const;

 private:
  friend class DevicePlan;

  ContourPlan(Shapes shapes, std::span<const double> levels, const Samples& type,
              const GeoTransform& transform, std::int64_t rows, std::int64_t columns);
  [[nodiscard]] rules::AnyRasterField field(const rules::AnySampleGrid& samples,
                                            const std::byte* tables, Seams seams) const;

  std::vector<double> levels_;
  // The levels again, and then their thresholds in the value type of the samples.
  std::vector<std::byte> tables_;
  GeoTransform transform_;
  rules::Passages passages_;
  rules::Spacing spacing_{};
  bool gives_nothing_;
};

/// A plan's levels on the card. They are only queued for upload: any step that uses them waits.
class DevicePlan {
 public:
  DevicePlan(const Context& context, const ContourPlan& plan)
      : plan_(plan), tables_(gpu_of(context), plan.tables_) {}

  [[nodiscard]] const double* levels() const {
    return reinterpret_cast<const double*>(tables_.data());
  }
  [[nodiscard]] rules::AnyRasterField field(const DeviceRaster& raster, Seams seams = {}) const;

 private:
  const ContourPlan& plan_;
  QueuedUpload tables_;
};

[[nodiscard]] Cost contouring_cost(Shapes shapes, const Raster& raster, const ContourPlan& plan);

}  // namespace transect::detail
