#pragma once

#include "backend/contour_plan.hpp"
#include "cpu/lattice.hpp"
#include "transect/isobands.hpp"
#include "transect/isolines.hpp"

// The way from a raster, or a window of one, to its lattice; and from the lattice's shapes back.
namespace transect::stream {

template <Memory Where>
struct LatticeValues {
  BasicRaster<Where> raster;  ///< The very one that was given, if it is its own lattice.
  detail::Seams seams;
  BufferIn<Where, std::byte> memory{};
};

[[nodiscard]] LatticeValues<Memory::host> values_on(const Workers& workers,
                                                    const detail::Lattice& lattice,
                                                    const Raster& window, detail::Seams seams = {});

/// A stack is so many panes, read as one raster.
[[nodiscard]] LatticeValues<Memory::device> values_on(const Context& context,
                                                      const detail::DevicePlan& plan,
                                                      const DeviceRaster& window,
                                                      detail::Seams seams = {},
                                                      std::int32_t panes = 1);

template <Memory Where>
auto& path_offsets(BasicLines<Where>& lines) {
  return lines.offsets;
}
template <Memory Where>
auto& path_offsets(BasicPolygons<Where>& polygons) {
  return polygons.ring_offsets;
}

/// Whole shapes, without the vertices that only a refined lattice has.
template <class Shapes>
[[nodiscard]] Shapes thinned(const Workers& workers, bool refined, Shapes shapes) {
  if (refined) cpu::thin_paths(workers, shapes.coords, path_offsets(shapes));
  return shapes;
}

template <class Shapes>
[[nodiscard]] Shapes thinned(detail::Gpu& gpu, bool refined, Shapes shapes) {
  if (refined) gpu.thin_paths(shapes.coords, path_offsets(shapes));
  return shapes;
}

}  // namespace transect::stream
