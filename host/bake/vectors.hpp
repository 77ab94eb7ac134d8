#pragma once

#include <cmath>

#include "polygon/rings.hpp"

// Rounded arithmetic on vertices, for shaping outlines. No topology rests on it.
namespace transect::sprite {

using polygon::Vertex;

inline Vertex operator+(Vertex a, Vertex b) { return {a.x + b.x, a.y + b.y}; }
inline Vertex operator-(Vertex a, Vertex b) { return {a.x - b.x, a.y - b.y}; }
inline Vertex operator*(double factor, Vertex a) { return {factor * a.x, factor * a.y}; }

inline double dot(Vertex a, Vertex b) { return a.x * b.x + a.y * b.y; }
inline double cross(Vertex a, Vertex b) { return a.x * b.y - a.y * b.x; }
inline double length(Vertex a) { return std::sqrt(dot(a, a)); }
inline Vertex unit(Vertex a) { return {a.x / length(a), a.y / length(a)}; }
/// A quarter turn towards the inside of a ring that runs this way.
inline Vertex left_of(Vertex a) { return {-a.y, a.x}; }

}  // namespace transect::sprite
