#pragma once

#include <ios>
#include <sstream>
#include <string>
#include <vector>

#include "transect/rules/geometry.hpp"

namespace transect::test {

/// Points with every bit of their coordinates, to paste into a new test.
template <class T>
std::string describe(const std::vector<Point<T>>& points) {
  std::ostringstream text;
  text << "float" << 8 * sizeof(T) << std::hexfloat;
  for (const Point<T>& p : points) text << " {" << p.x << ", " << p.y << "},";
  return text.str();
}

}  // namespace transect::test
