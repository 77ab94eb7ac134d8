#include "polygon/visible_stretches.hpp"

namespace transect::polygon {
namespace {

/// Merges the envelopes of two halves of the walls, as a merge sort would. All lines of sight are
/// within one window, so a turn orders any two of them.
class Envelope {
 public:
  Envelope(const WallMesh& mesh, const Vertex& eye) : mesh_(mesh), eye_(eye) {}

  /// Each wall that faces the eye, cut to the window.
  [[nodiscard]] Array<Stretch> facing(const Stretch& window) const {
    Array<Stretch> walls;
    for (Index h = 0; h < mesh_.mesh().half_edges(); ++h) {
      if (mesh_.mesh().opposite[h] != none || mesh_.side(h, eye_) <= 0) continue;
      const Index a = mesh_.tail(h);
      const Index b = mesh_.head(h);
      const bool starts_early = before(a, window.from);
      if (starts_early ? !before(window.from, b) : !before(a, window.to)) continue;
      walls.push_back({h, starts_early ? window.from : a, before(window.to, b) ? window.to : b});
    }
    return walls;
  }

  [[nodiscard]] Array<Stretch> of(std::span<const Stretch> walls) const {
    if (walls.size() == 1) return {walls[0]};
    Array<Stretch> first = of(walls.first(walls.size() / 2));
    Array<Stretch> second = of(walls.subspan(walls.size() / 2));
    return merged(first, second);
  }

 private:
  [[nodiscard]] bool before(Index a, Index b) const {
    return a != b && orientation(eye_, mesh_.point(a), mesh_.point(b)) > 0;
  }

  /// For two walls that do not cross, and share a range of lines of sight.
  [[nodiscard]] Index nearer(Index g, Index h) const {
    const auto [a, b] = mesh_.segment(g);
    const auto [c, d] = mesh_.segment(h);
    const double c_side = orientation(a, b, c);
    const double d_side = orientation(a, b, d);
    if (c_side <= 0 && d_side <= 0) return g;
    if (c_side >= 0 && d_side >= 0) return h;
    return orientation(c, d, a) > 0 || orientation(c, d, b) > 0 ? g : h;
  }

  /// Uses both up.
  [[nodiscard]] Array<Stretch> merged(std::span<Stretch> early, std::span<Stretch> late) const {
    Array<Stretch> nearest;
    const auto advance = [&](std::span<Stretch>& rest, Index to) {
      rest[0].from = to;
      if (!before(to, rest[0].to)) rest = rest.subspan(1);
    };
    while (!early.empty() && !late.empty()) {
      if (before(late[0].from, early[0].from)) std::swap(early, late);
      const bool together = !before(early[0].from, late[0].from);
      Stretch next = early[0];
      const Index limit = together ? late[0].to : late[0].from;
      if (before(limit, next.to)) next.to = limit;
      if (together) {
        next.half_edge = nearer(next.half_edge, late[0].half_edge);
        advance(late, next.to);
      }
      advance(early, next.to);
      append_stretch(nearest, next);
    }
    for (const Stretch& stretch : early.empty() ? late : early) append_stretch(nearest, stretch);
    return nearest;
  }

  const WallMesh& mesh_;
  Vertex eye_;
};

}  // namespace

Array<Stretch> envelope_through(const WallMesh& mesh, const Vertex& eye, const Stretch& window) {
  const Envelope envelope(mesh, eye);
  return envelope.of(envelope.facing(window));
}

}  // namespace transect::polygon
