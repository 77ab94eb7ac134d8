#pragma once

#include <functional>

#include "polygon/rings.hpp"
#include "transect/isobands.hpp"
#include "transect/isolines.hpp"

namespace transect::stream {

/// Lines or bands, for the steps that treat both alike. A line is held as a ring, with its level as
/// `low`, and then `polygon_offsets` and `high` are empty.
struct ShapeBatch : Bands {
  ShapeBatch() = default;
  explicit ShapeBatch(Bands bands) : Bands(std::move(bands)) {}
  explicit ShapeBatch(Lines lines)
      : Bands{{std::move(lines.coords), std::move(lines.offsets), {}}, std::move(lines.level), {}} {
  }

  [[nodiscard]] std::size_t size() const { return low.size(); }
  [[nodiscard]] bool has_polygons() const { return !polygon_offsets.empty(); }
  [[nodiscard]] polygon::Rings paths() const { return {coords, ring_offsets}; }

  void move_to(Bands& bands) { bands = std::move(static_cast<Bands&>(*this)); }
  void move_to(Lines& lines) {
    lines = {std::move(coords), std::move(ring_offsets), std::move(low)};
  }
};

using ShapeSink = std::function<void(ShapeBatch)>;

}  // namespace transect::stream
