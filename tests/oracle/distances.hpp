#pragma once

#include <algorithm>

#include "oracle/rational.hpp"

// Squared distances in GMP rationals.
namespace transect::oracle {

struct ExactSegment {
  Vector start;
  Vector end;

  [[nodiscard]] Vector at(const Rational& t) const {
    return {start.x + t * (end.x - start.x), start.y + t * (end.y - start.y)};
  }
};

/// From a parameter onwards.
template <class T>
ExactSegment exact(const Segment<T>& segment, double start = 0) {
  const ExactSegment whole{exact(segment.start), exact(segment.end)};
  return {whole.at(start), whole.end};
}

/// The parameter of the segment's nearest point.
inline Rational foot(const ExactSegment& segment, const Vector& point) {
  const Vector along = segment.end - segment.start;
  const Rational length = dot(along, along);
  return length == 0 ? length
                     : std::clamp<Rational>(dot(along, point - segment.start) / length, 0, 1);
}

inline Rational squared_distance(const ExactSegment& segment, const Vector& point) {
  const Vector gap = point - segment.at(foot(segment, point));
  return dot(gap, gap);
}

inline Rational squared_distance(const ExactSegment& ab, const ExactSegment& cd) {
  const auto parts = [](const ExactSegment& line, const ExactSegment& other) {
    const Vector along = line.end - line.start;
    return sgn(cross(along, other.start - line.start)) * sgn(cross(along, other.end - line.start)) <
           0;
  };
  if (parts(ab, cd) && parts(cd, ab)) return 0;
  return std::min({squared_distance(ab, cd.start), squared_distance(ab, cd.end),
                   squared_distance(cd, ab.start), squared_distance(cd, ab.end)});
}

inline double root(const Rational& square) {
  return mpf_class(sqrt(mpf_class(square, 128))).get_d();
}

}  // namespace transect::oracle
