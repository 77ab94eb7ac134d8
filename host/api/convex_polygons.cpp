#include "transect/convex_polygons.hpp"

#include <string>

#include "transect/error.hpp"
#include "transect/rules/clip.hpp"
#include "transect/rules/convexity.hpp"

namespace transect {

template <class T>
ConvexPolygons<T>::ConvexPolygons(std::span<const Point<T>> vertices) {
  add(vertices);
}

template <class T>
ConvexPolygons<T>::ConvexPolygons(std::span<const Point<T>> vertices,
                                  std::span<const std::int64_t> offsets) {
  if (offsets.empty()) throw InvalidInput("polygon offsets need one entry more than the polygons");
  edges_.reserve(vertices.size());
  edge_numbers_.reserve(vertices.size());
  offsets_.reserve(offsets.size());
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    if (offsets[i] < 0 || offsets[i] > offsets[i + 1] || offsets[i + 1] > std::ssize(vertices)) {
      throw InvalidInput("polygon " + std::to_string(i) + " has offsets " +
                         std::to_string(offsets[i]) + " to " + std::to_string(offsets[i + 1]) +
                         ", which are no range of the " + std::to_string(vertices.size()) +
                         " vertices");
    }
    add(vertices.subspan(offsets[i], offsets[i + 1] - offsets[i]));
  }
}

template <class T>
void ConvexPolygons<T>::add(std::span<const Point<T>> vertices) {
  const auto refuse = [&](const std::string& cause) {
    throw InvalidInput("polygon " + std::to_string(size()) + " " + cause);
  };
  const std::size_t first = edges_.size();
  if (first + vertices.size() + 1 >= static_cast<std::size_t>(rules::Chord<T>::none)) {
    refuse("takes the batch past its limit of 2^31 - 3 vertices");
  }
  for (std::size_t j = 0; j < vertices.size(); ++j) {
    if (!rules::valid(Segment<T>{vertices[j], vertices[j]})) {
      refuse("has a coordinate that is NaN, infinite or out of range at vertex " +
             std::to_string(j));
    }
    const Segment<T> edge{vertices[j], vertices[j + 1 < vertices.size() ? j + 1 : 0]};
    if (edge.start == edge.end) continue;
    edges_.push_back(edge);
    edge_numbers_.push_back(static_cast<std::int32_t>(j));
  }

  const std::span<Segment<T>> ring = std::span(edges_).subspan(first);
  const rules::Convexity shape = rules::convexity(ring.data(), ring.size());
  if (shape == rules::Convexity::flat) refuse("has no area");
  if (shape == rules::Convexity::not_convex) refuse("is not convex");
  if (shape == rules::Convexity::clockwise) {
    for (Segment<T>& edge : ring) std::swap(edge.start, edge.end);
  }
  offsets_.push_back(static_cast<std::int32_t>(edges_.size()));
}

template class ConvexPolygons<float>;
template class ConvexPolygons<double>;

}  // namespace transect
