#pragma once

namespace transect {

/// The points with x0 <= x <= x1 and y0 <= y <= y1.
struct Box {
  double x0;
  double y0;
  double x1;
  double y1;
};

}  // namespace transect
