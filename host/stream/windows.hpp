#pragma once

#include <functional>
#include <optional>

#include "backend/contour_plan.hpp"
#include "backend/contours.hpp"
#include "cpu/field.hpp"
#include "stream/row_blocks.hpp"
#include "transect/stream.hpp"

namespace transect::stream {

/// The contours of some rows of a lattice. Their grid edges and border count rows from the window's
/// first. Dots on its seams are still there.
struct Window {
  detail::Contours contours;
  const cpu::Field& field;  ///< Of those rows, taken as a raster of their own.
  std::int32_t first_row;
  std::int32_t last_row;
  /// In place of `contours`, if a GPU has made a whole raster's outlines.
  std::optional<detail::DeviceContours> on_card{};
};

/// As `for_row_blocks`, with the values and the row numbers of the source's lattice.
void for_lattice_blocks(const Workers& workers, const RasterSource& source,
                        const detail::Lattice& lattice, std::size_t memory,
                        const std::function<void(const RowBlock&)>& visit);

/// Contours a source in windows that are as tall as a third of the memory budget allows, and on a
/// GPU as its memory does. A window that is the whole raster gets `extras`; others also get edges.
void for_windows(const Context& context, Backend backend, const RasterSource& source,
                 const detail::ContourPlan& plan, detail::Extras extras, std::size_t memory,
                 const std::function<void(Window)>& visit);

}  // namespace transect::stream
