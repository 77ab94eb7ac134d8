#pragma once

#include <algorithm>
#include <cmath>

#include "polygon/box_about.hpp"

namespace transect::polygon {

/// Where a stretch of a path and its chord may enclose a point, or come within a margin of it: in
/// their box, and in a band along the chord.
class Corridor {
 public:
  explicit Corridor(Path stretch, double margin = 0)
      : start_(stretch.front()),
        along_{stretch.back().x - start_.x, stretch.back().y - start_.y},
        box_(box_about(stretch)) {
    for (const Vertex& p : stretch) {
      const double side = side_of(p.x, p.y);
      rightmost_ = std::min(rightmost_, side);
      leftmost_ = std::max(leftmost_, side);
    }
    box_ = {box_.x0 - margin, box_.y0 - margin, box_.x1 + margin, box_.y1 + margin};
    // Each side is within 4u of products that the box bounds, and two of them are compared.
    const double doubt = 32 * rules::roundoff<double> * (box_.x1 - box_.x0) * (box_.y1 - box_.y0) +
                         margin * (std::fabs(along_.x) + std::fabs(along_.y));
    rightmost_ -= doubt;
    leftmost_ += doubt;
  }

  [[nodiscard]] bool may_meet(const Box& other) const {
    const Box box{std::max(box_.x0, other.x0), std::max(box_.y0, other.y0),
                  std::min(box_.x1, other.x1), std::min(box_.y1, other.y1)};
    if ((box.x0 > box.x1) | (box.y0 > box.y1)) return false;
    const bool rises = along_.y > 0;
    const bool eastward = along_.x > 0;
    return side_of(rises ? box.x0 : box.x1, eastward ? box.y1 : box.y0) >= rightmost_ &&
           side_of(rises ? box.x1 : box.x0, eastward ? box.y0 : box.y1) <= leftmost_;
  }
  [[nodiscard]] bool may_hold(const Vertex& p) const { return may_meet({p.x, p.y, p.x, p.y}); }

 private:
  [[nodiscard]] double side_of(double x, double y) const {
    return along_.x * (y - start_.y) - along_.y * (x - start_.x);
  }

  Vertex start_;
  Vertex along_;
  Box box_;
  double rightmost_ = 0;
  double leftmost_ = 0;
};

}  // namespace transect::polygon
