#include "polygon/convex_pieces.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "polygon/delaunay.hpp"
#include "runtime/interrupt.hpp"

namespace transect::polygon {
namespace {

void drop_straight_corners(Array<Vertex>& ring) {
  if (ring.size() == 3) return;
  const Vertex first = ring.front();
  Vertex before = ring.back();
  std::size_t kept = 0;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vertex corner = ring[i];
    if (orientation(before, corner, i + 1 < ring.size() ? ring[i + 1] : first) != 0) {
      ring[kept++] = corner;
    }
    before = corner;
  }
  ring.resize(kept);
}

/// Where a chord over `span` edges of a convex ring should start, for the thinner of its two sides
/// to be as thick as possible, by area over perimeter.
std::size_t best_chord(Path ring, std::size_t span) {
  const std::size_t count = ring.size();
  const auto at = [&](std::size_t i) { return ring[i % count]; };
  const auto fan = [&](const Vertex& p, const Vertex& q) {
    return rules::quick_cross(ring[0], p, ring[0], q).value;
  };
  const auto length = [](const Vertex& p, const Vertex& q) {
    return std::sqrt((q.x - p.x) * (q.x - p.x) + (q.y - p.y) * (q.y - p.y));
  };
  std::vector<double> areas{0};
  std::vector<double> lengths{0};
  for (std::size_t i = 0; i < count + span; ++i) {
    areas.push_back(areas.back() + fan(at(i), at(i + 1)));
    lengths.push_back(lengths.back() + length(at(i), at(i + 1)));
  }
  std::pair<double, std::size_t> best{0, 0};
  for (std::size_t i = 0; i < count; ++i) {
    const double chord = length(at(i), at(i + span));
    const double area = areas[i + span] - areas[i] + fan(at(i + span), at(i));
    const double arc = lengths[i + span] - lengths[i];
    const double thickness =
        std::min(area / (arc + chord), (areas[count] - area) / (lengths[count] - arc + chord));
    if (thickness > best.first) best = {thickness, i};
  }
  return best.second;
}

/// Halves a strictly convex ring into the fewest pieces that keep to the limit.
void write_within_limit(Path whole, std::size_t max_vertices, PieceList& pieces) {
  std::vector<std::vector<Vertex>> pending{{whole.begin(), whole.end()}};
  while (!pending.empty()) {
    std::vector<Vertex> ring = std::move(pending.back());
    pending.pop_back();
    if (ring.size() <= max_vertices) {
      pieces.add_piece(ring);
      continue;
    }
    const std::size_t triangles = ring.size() - 2;
    const std::size_t shares = (triangles - 1) / (max_vertices - 2) + 1;
    const auto span = static_cast<std::ptrdiff_t>(triangles * (shares / 2) / shares + 1);
    std::ranges::rotate(ring, ring.begin() + static_cast<std::ptrdiff_t>(best_chord(ring, span)));
    pending.emplace_back(ring.begin(), ring.begin() + span + 1);
    ring.erase(ring.begin() + 1, ring.begin() + span);
    pending.push_back(std::move(ring));
  }
}

}  // namespace

inline bool ConvexPieces::needed_at_origin(Index h) const {
  const auto [before, after] = faces_.neighbours_without(h);
  return orientation(faces_.point(before), faces_.point(h), faces_.point(after)) < 0;
}

inline bool ConvexPieces::remove_if_spare(Index h) {
  const Index opposite = faces_.opposite(h);
  if (opposite == none || needed_at_origin(h) || needed_at_origin(opposite)) return false;
  faces_.remove(h);
  return true;
}

/// Turns a diagonal that only its origin needs about that origin, to a corner that has another
/// diagonal which can then go. Failing that it turns back, or, unless it must gain, stays at the
/// last such corner that it tried.
void ConvexPieces::swing(Index h, bool must_gain) {
  // Bounds the work beside a face with very many corners.
  constexpr int farthest = 32;
  const Index opposite = faces_.opposite(h);
  const Index pivot = faces_.next(opposite);
  const Index old_end = faces_.next(h);
  const Vertex& at = faces_.point(pivot);
  const Vertex& before = faces_.point(faces_.previous(h));
  const Vertex& after = faces_.point(faces_.next(pivot));
  faces_.remove(h);
  Index rest = old_end;
  for (const bool forwards : {true, false}) {
    Index end = old_end;
    for (int step = 0; step < farthest; ++step) {
      end = forwards ? faces_.next(end) : faces_.previous(end);
      const Vertex& p = faces_.point(end);
      if (end == pivot || orientation(before, at, p) < 0 || orientation(p, at, after) < 0) break;
      const Index arriving = faces_.previous(end);
      if (faces_.opposite(end) == none && faces_.opposite(arriving) == none) continue;
      faces_.insert(h, pivot, end);
      if (remove_if_spare(end) | remove_if_spare(arriving)) return;
      faces_.remove(h);
      if (!must_gain) rest = end;
    }
  }
  faces_.insert(h, pivot, rest);
}

void ConvexPieces::write(Interior& interior, std::size_t max_vertices, PieceList& pieces) {
  make_delaunay(interior.points(), interior.mesh());
  faces_.reset(interior.points(), interior.mesh());
  diagonals_.clear();
  for (Index h = 0; h < faces_.half_edges(); ++h) {
    check_interrupt_at(h);
    if (faces_.opposite(h) > h && !remove_if_spare(h)) diagonals_.push_back(h);
  }
  // The middle passes also make swings that gain nothing, which open the way for others. On
  // coastlines five passes come within 5% of the fewest pieces, and more add little.
  constexpr int passes = 5;
  for (int pass = 0; pass < passes; ++pass) {
    for (const Index& h : diagonals_) {
      check_interrupt_at(&h - diagonals_.data());
      if (!faces_.present(h)) continue;
      const bool here = needed_at_origin(h);
      const bool there = needed_at_origin(faces_.opposite(h));
      if (!here && !there) faces_.remove(h);
      if (here != there) swing(here ? h : faces_.opposite(h), pass == 0 || pass + 1 == passes);
    }
  }
  faces_.trace_rings([&](Array<Vertex>& ring) {
    drop_straight_corners(ring);
    if (max_vertices == 0 || ring.size() <= max_vertices) return pieces.add_piece(ring);
    write_within_limit(ring, max_vertices, pieces);
  });
}

}  // namespace transect::polygon
