#pragma once

#include <memory>

#include "polygon/rings.hpp"

namespace transect::polygon {

/// What a vertex of a ring is to the shape that is being grown.
enum class Role : std::uint8_t {
  corner,
  line_end,
  hidden,  ///< On no boundary. What is drawn there need only stay within the result.
};

/// An open ring without repeated vertices, which does not cross itself and has the outside on its
/// right. Without `roles`, each vertex is a corner.
struct Outline {
  Path ring;
  std::span<const Role> roles{};

  [[nodiscard]] Role role(std::size_t i) const { return roles.empty() ? Role::corner : roles[i]; }
};

/// The shape that is drawn along a boundary to grow it: a disc with its joins, or a convex body.
class Brush {
 public:
  virtual ~Brush() = default;

  /// One for another thread.
  [[nodiscard]] virtual std::unique_ptr<Brush> copy() const = 0;

  /// Appends a curve, and then any number of convex patches. Together they wind more often than
  /// the outside of the outline does about just the points that are inside it or are drawn over.
  virtual void draw(const Outline& outline, bool is_hole, RingList& out) = 0;
  /// Appends what a single point grows into.
  virtual void draw_point(const Vertex& point, RingList& out) = 0;

  /// A point in the brush's interior.
  [[nodiscard]] virtual Vertex centre() const = 0;
  /// Its width and height. A hole that is no wider, or no higher, is drawn over.
  [[nodiscard]] virtual Vertex size() const = 0;
};

}  // namespace transect::polygon
