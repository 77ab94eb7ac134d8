#pragma once

#include <gmpxx.h>

#include "transect/rules/geometry.hpp"

namespace transect::oracle {

using Rational = mpq_class;

struct Vector {
  Rational x;
  Rational y;

  bool operator==(const Vector& other) const { return x == other.x && y == other.y; }
  Vector operator-(const Vector& other) const { return {x - other.x, y - other.y}; }
};

inline Rational cross(const Vector& u, const Vector& v) { return u.x * v.y - u.y * v.x; }
inline Rational dot(const Vector& u, const Vector& v) { return u.x * v.x + u.y * v.y; }

template <class T>
Vector exact(Point<T> p) {
  return {static_cast<double>(p.x), static_cast<double>(p.y)};
}

}  // namespace transect::oracle
