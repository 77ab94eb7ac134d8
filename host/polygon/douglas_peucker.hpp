#pragma once

#include <cstddef>
#include <cstdint>

#include "polygon/rings.hpp"

namespace transect::polygon {

/// An edge that stands for the vertices between two places in an array.
struct Shortcut {
  std::size_t first;
  std::size_t last;
  int lopsided = 0;  ///< How many of the divisions that led here fell near an end.

  [[nodiscard]] bool drops_any() const { return last - first > 1; }
};

/// Douglas and Peucker, "Algorithms for the reduction of the number of points required to represent
/// a digitized line or its caricature", with distances to segments.
class DouglasPeucker {
 public:
  /// Sets `kept[i]` for the vertices that it keeps.
  DouglasPeucker(Path points, std::span<std::uint8_t> kept, double tolerance)
      : points_(points), kept_(kept), tolerance_(tolerance) {}

  /// Divides a shortcut until every part is within the tolerance, and at least `forced` times if it
  /// can. Appends the parts that drop any vertex to `parts`.
  void divide(Shortcut whole, int forced, Array<Shortcut>& parts);

 private:
  struct Farthest {
    std::size_t place;
    double distance;
  };

  [[nodiscard]] Farthest farthest(const Shortcut& shortcut, std::size_t margin) const;
  [[nodiscard]] bool fits(const Shortcut& shortcut, Farthest& worst) const;
  void push_halves(const Shortcut& shortcut, std::size_t place);

  Path points_;
  std::span<std::uint8_t> kept_;
  double tolerance_;
  Array<Shortcut> pending_;
};

}  // namespace transect::polygon
