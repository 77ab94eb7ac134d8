#pragma once

#include <span>
#include <vector>

#include "backend/automatic_choice.hpp"
#include "backend/lattice.hpp"
#include "backend/queued_upload.hpp"
#include "transect/raster.hpp"
#include "transect/rules/raster_field.hpp"

namespace transect::detail {

enum class Shapes : std::uint8_t { lines, bands };

/// What contouring settles before it reads a sample. Throws `InvalidInput` for bad levels.
class ContourPlan {
 public:
  /// For rasters of this sample type on this lattice, or windows of them.
  ContourPlan(Shapes shapes, std::span<const double> levels, const Samples& type, Lattice lattice);

  [[nodiscard]] const Lattice& lattice() const { return lattice_; }
  [[nodiscard]] bool refined() const { return lattice_.refinement.on; }
  /// Strictly ascending.
  [[nodiscard]] const std::vector<double>& levels() const { return levels_; }
  /// Whether the raster has no cells, or the levels make no line or band.
  [[nodiscard]] bool gives_nothing() const { return gives_nothing_; }
  [[nodiscard]] bool mirrored() const { return passages_.mirrored(); }
  /// Those that lie between two levels.
  [[nodiscard]] rules::LevelRange bands() const {
    return {1, static_cast<std::int32_t>(levels_.size())};
  }

  /// The raster holds values of the lattice, and the seams count its rows and columns.
  [[nodiscard]] rules::AnyRasterField field(const Raster& raster, Seams seams = {}) const;

 private:
  friend class DevicePlan;

  [[nodiscard]] rules::AnyRasterField field(const rules::AnySampleGrid& samples,
                                            const std::byte* tables,
                                            const rules::Positions& positions, Seams seams) const;

  std::vector<double> levels_;
  // The levels again, and then their thresholds in the value type of the samples.
  std::vector<std::byte> tables_;
  Lattice lattice_;
  rules::Passages passages_;
  rules::Spacing spacing_{};
  bool gives_nothing_;
};

/// A plan's levels and positions on the card. The levels are only queued for upload: any step that
/// uses them waits.
class DevicePlan {
 public:
  DevicePlan(const Context& context, const ContourPlan& plan);

  [[nodiscard]] const Lattice& lattice() const { return plan_.lattice(); }
  [[nodiscard]] rules::Positions positions() const;
  [[nodiscard]] const double* levels() const {
    return reinterpret_cast<const double*>(tables_.data());
  }
  [[nodiscard]] rules::AnyRasterField field(const DeviceRaster& raster, Seams seams = {}) const;

 private:
  const ContourPlan& plan_;
  QueuedUpload tables_;
  DeviceBuffer<double> x_;
  DeviceBuffer<double> y_;
};

[[nodiscard]] Cost contouring_cost(Shapes shapes, const Raster& raster, const ContourPlan& plan);

}  // namespace transect::detail
