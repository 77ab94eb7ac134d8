#pragma once

#include "polygon/brush.hpp"
#include "polygon/combiner.hpp"
#include "polygon/line_faces.hpp"

namespace transect::polygon {

/// Grows or shrinks one shape after another by a brush. Either way, the *faces* that are being
/// drawn over shrink: those about the shape, or its own parts. Each ring is moved on its own, and
/// then the regions are combined, so that rings never cross each other far from the result's
/// boundary.
class Dilation {
 public:
  explicit Dilation(const Workers& workers) : combiner_(workers) {}

  /// A polygon that is only a segment or a point grows as a line does.
  void grow(const Rings& rings, Fill fill, const Brush& brush, PieceList& pieces);
  void shrink(const Rings& rings, Fill fill, const Brush& brush, PieceList& pieces);
  void grow_line(Path line, const Brush& brush, PieceList& pieces);

 private:
  void use(const Brush& brush);
  template <class Vertices, class Work>
  std::vector<PieceList> share(std::size_t count, const Vertices& vertices, const Work& work) const;
  void draw(const Outline& outline, bool is_hole);
  void move_ring(const Outline& outline, bool is_hole, PieceList& pieces);
  void move_crowded_ring(const Outline& outline, bool is_hole, PieceList& pieces);
  void grow_rings(std::span<const Outline> outlines, PieceList& pieces);
  void shrink_face(std::span<const Outline> outlines, PieceList& pieces);
  void move_faces();
  void start(const Brush& brush);
  void add_outlines(std::size_t first, bool reversed);
  void add_faces_between_parts();
  void move_island_with_holes();
  void write_corners(PieceList& pieces) const;

  Combiner combiner_;
  std::unique_ptr<Brush> brush_;
  PieceList valid_;
  LineFaces faces_;
  Array<Outline> outlines_;
  Array<std::size_t> face_ends_;  ///< Among those. The first face is the outer one.
  RingList drawn_;
  PieceList result_;
};

}  // namespace transect::polygon
