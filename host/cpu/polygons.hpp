#pragma once

#include <span>

#include "backend/contours.hpp"
#include "runtime/spill.hpp"
#include "runtime/workers.hpp"
#include "transect/isobands.hpp"
#include "transect/rules/iso_grid.hpp"
#include "transect/trace.hpp"

// The CPU's polygons, by way of the steps that it shares with the GPU.
namespace transect::cpu {

[[nodiscard]] Bands close_bands(const Workers& workers, const detail::Outlines& outlines,
                                std::span<const double> levels);

/// The same from polygon `first` on, in batches of about `batch_vertices`. If there is a spill, the
/// work lies in its files.
void close_bands(const Workers& workers, const detail::Outlines& outlines,
                 std::span<const double> levels, Spill* spill, std::size_t first,
                 std::size_t batch_vertices, const detail::BandSink<Bands>& deliver);

/// Bands, and what each ring is made of. Source 2i is line i, 2i + 1 is that line backwards, and
/// those after the lines are the sides of the border. A ring starts with its lowest.
struct SourcedBands : Bands {
  Buffer<std::uint32_t> sources;
  Buffer<std::uint32_t> first_source;  ///< Of each ring, then their end.
};

[[nodiscard]] SourcedBands close_sourced_bands(const Workers& workers,
                                               const detail::Outlines& outlines,
                                               std::span<const double> levels);

[[nodiscard]] Region trace(const Workers& workers, const IsoFunction& f,
                           const rules::IsoGrid& grid);

}  // namespace transect::cpu
