#pragma once

#include <array>
#include <vector>

#include "polygon/batch.hpp"
#include "polygon/interior.hpp"

namespace transect::polygon {

/// Pieces that are being written.
struct PieceList {
  RingList list;
  Array<std::int64_t> ring_ends;  ///< By piece.
  Array<std::int64_t> source;     ///< By piece; filled in after each polygon.

  void clear() {
    list.clear();
    ring_ends.clear();
    source.clear();
  }
  void end_piece() { ring_ends.push_back(std::ssize(list.offsets) - 1); }
  /// Closes the open ring.
  void add_ring(Path ring) {
    list.coords.append(ring);
    list.coords.push_back(ring[0]);
    list.end_ring();
  }
  void add_piece(Path ring) {
    add_ring(ring);
    end_piece();
  }
  void add_triangles(Interior& interior) {
    const auto corner = [&](Index h) { return interior.points()[interior.mesh().origin[h]]; };
    for (Index h = 0; h < interior.mesh().half_edges(); h += 3) {
      add_piece(std::array{corner(h), corner(h + 1), corner(h + 2)});
    }
  }
};

Pieces concatenate(const Workers& workers, std::vector<PieceList> lists);

/// Gathers the pieces that `write(reader, interior, pieces)` reads off each polygon's interior.
template <class Reader, class Write>
Pieces read_interiors(const Workers& workers, const PolygonView& polygons, const Write& write) {
  struct Scratch {
    Reader reader;
    Interior interior;
  };
  const auto work = [&](Scratch& scratch, PieceList& pieces, std::size_t i) {
    scratch.interior.load(rings_of(polygons, i), inside_of(polygons.fill));
    write(scratch.reader, scratch.interior, pieces);
    pieces.source.resize(pieces.ring_ends.size(), static_cast<std::int64_t>(i));
  };
  return concatenate(workers, for_each_polygon<Scratch, PieceList>(workers, polygons, work));
}

}  // namespace transect::polygon
