#include "polygon/monotone_pieces.hpp"

#include "runtime/interrupt.hpp"

namespace transect::polygon {

/// The sweep order takes a level edge as rising to the right, and would cut at some of them.
Array<bool> MonotonePieces::parts_that_are_monotone(Interior& interior) {
  PieceList parts;
  parts_.write_polygons(interior, parts);
  Array<bool> monotone;
  std::int64_t shell = 0;
  for (const std::int64_t end : parts.ring_ends) {
    monotone.push_back(end == shell + 1 && is_monotone(parts.list.rings()[shell]));
    shell = end;
  }
  return monotone;
}

/// A face is monotone unless it has a reflex corner with both neighbours above it or both below.
inline bool MonotonePieces::prevents_cusp(Index h) const {
  const auto [before, after] = faces_.neighbours_without(h);
  const Index v = faces_.vertex(h);
  return (faces_.vertex(before) < v) == (faces_.vertex(after) < v) &&
         orientation(faces_.point(before), faces_.point(h), faces_.point(after)) < 0;
}

void MonotonePieces::write(Interior& interior, PieceList& pieces) {
  const Array<bool> whole = parts_that_are_monotone(interior);
  faces_.reset(interior.points(), interior.mesh());
  for (Index h = 0; h < faces_.half_edges(); ++h) {
    check_interrupt_at(h);
    if (faces_.opposite(h) < h) continue;
    if (whole[parts_.part_of(h / 3)] || !(prevents_cusp(h) || prevents_cusp(faces_.opposite(h)))) {
      faces_.remove(h);
    }
  }
  faces_.trace_rings([&](Path ring) { pieces.add_piece(ring); });
}

}  // namespace transect::polygon
