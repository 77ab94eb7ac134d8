#pragma once

#include <array>
#include <vector>

#include "polygon/batch.hpp"
#include "polygon/interior.hpp"
#include "runtime/interrupt.hpp"

namespace transect::polygon {

/// Pieces that are being written.
struct PieceList {
  RingList list;
  Array<std::int64_t> ring_ends;  ///< By piece.
  Array<std::int64_t> source;     ///< By piece; filled in after each polygon.

  [[nodiscard]] std::size_t size() const { return ring_ends.size(); }
  /// Those of the pieces from `first` up to `last`.
  [[nodiscard]] Rings rings_of(std::size_t first, std::size_t last) const {
    return {list.coords, std::span(list.offsets)
                             .first(ring_ends[last - 1] + 1)
                             .subspan(first == 0 ? 0 : ring_ends[first - 1])};
  }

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
      check_interrupt_at(h / 3);
      add_piece(std::array{corner(h), corner(h + 1), corner(h + 2)});
    }
  }
};

Pieces concatenate(const Workers& workers, std::vector<PieceList> lists);

/// Lets `work(scratch, pieces, i)` give the source i to the pieces that it writes.
template <class Work>
auto with_sources(const Work& work) {
  return [&work](auto& scratch, PieceList& pieces, std::size_t i) {
    work(scratch, pieces, i);
    pieces.source.resize(pieces.size(), static_cast<std::int64_t>(i));
  };
}

/// `for_each_item` and `for_each_polygon`, for work that writes pieces.
template <class Scratch, class Vertices, class Work>
std::vector<PieceList> make_pieces(const Workers& workers, std::size_t count,
                                   const Vertices& vertices, const char* noun, const Work& work) {
  return for_each_item<Scratch, PieceList>(workers, count, vertices, noun, with_sources(work));
}
template <class Scratch, class Work>
std::vector<PieceList> make_pieces(const Workers& workers, const PolygonView& polygons,
                                   const Work& work) {
  return for_each_polygon<Scratch, PieceList>(workers, polygons, with_sources(work));
}
/// The same for lines.
template <class Scratch, class Work>
std::vector<PieceList> make_pieces(const Workers& workers, const Rings& lines, const Work& work) {
  check_lines(lines);
  const auto vertices = [&](std::size_t i) { return lines[i].size(); };
  return make_pieces<Scratch>(workers, lines.size(), vertices, "line", work);
}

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
  };
  return concatenate(workers, make_pieces<Scratch>(workers, polygons, work));
}

}  // namespace transect::polygon
