#include "bake/reshape.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "bake/vectors.hpp"

namespace transect::sprite {
namespace {

using polygon::signed_area;

/// A little over what an engine welds, so that rounding cannot take it back.
double shortest_side(double slop) { return 4.01 * slop; }

/// Drops the vertices that an engine would, the least missed first. Nothing if that takes too much.
std::optional<Piece> trimmed(Piece piece, double slop, double least_area) {
  while (piece.size() > 3 && !loads(piece, slop)) {
    std::pair<double, std::size_t> best{HUGE_VAL, 0};
    for (std::size_t i = 0, before = piece.size() - 1; i < piece.size(); before = i++) {
      const std::array corner{piece[before], piece[i], piece[(i + 1) % piece.size()]};
      if (!loads(corner, slop)) best = std::min(best, {signed_area(corner), i});
    }
    if (best.first == HUGE_VAL) return std::nullopt;
    piece.erase(piece.begin() + static_cast<std::ptrdiff_t>(best.second));
  }
  if (!loads(piece, slop) || signed_area(piece) < least_area) return std::nullopt;
  return piece;
}

/// Draws out each side that an engine would weld. The result may not be convex.
Piece with_longer_sides(Piece piece, double slop) {
  for (std::size_t i = 0, before = piece.size() - 1; i < piece.size(); before = i++) {
    const Vertex side = piece[i] - piece[before];
    const Vertex more = std::max(shortest_side(slop) / length(side) - 1, 0.0) / 2 * side;
    piece[before] = piece[before] - more;
    piece[i] = piece[i] + more;
  }
  return piece;
}

/// A piece as seen from its longest edge.
struct Profile {
  Vertex start;
  Vertex end;
  Vertex along;
  double first = 0;  ///< How far it reaches along that edge's line, from `start`.
  double last = 0;
  double height = 0;
  double peak = 0;  ///< Where along the line it is highest.

  explicit Profile(const Piece& piece) : start(piece.back()), end(piece[0]) {
    for (std::size_t i = 1; i < piece.size(); ++i) {
      if (length(piece[i] - piece[i - 1]) <= length(end - start)) continue;
      start = piece[i - 1];
      end = piece[i];
    }
    along = unit(end - start);
    for (const Vertex& p : piece) {
      const double ahead = dot(p - start, along);
      first = std::min(first, ahead);
      last = std::max(last, ahead);
      if (cross(along, p - start) > height) peak = ahead;
      height = std::max(height, cross(along, p - start));
    }
  }

  [[nodiscard]] Vertex point(double ahead, double up) const {
    return start + ahead * along + up * left_of(along);
  }
};

/// The pieces about a thin one that load: a triangle that is only higher, or else a rectangle.
std::vector<Piece> thickened(const Piece& piece, bool lies_on_neighbour,
                             const PieceLimits& limits) {
  const Profile profile(piece);
  const double side = shortest_side(limits.slop);
  if (piece.size() == 3 && profile.last >= 2 * side) {
    Piece higher{profile.start, profile.end,
                 profile.point(std::clamp(profile.peak, side, profile.last - side),
                               std::max(profile.height, side / 2))};
    if (loads(higher, limits.slop)) return {higher};
  }
  const double longer = std::max(side - (profile.last - profile.first), 0.0) / 2;
  const double higher = std::max(side - profile.height, 0.0);
  const double low = lies_on_neighbour ? 0 : -higher / 2;
  const double high = low + profile.height + higher;
  const Piece box{
      profile.point(profile.first - longer, low), profile.point(profile.last + longer, low),
      profile.point(profile.last + longer, high), profile.point(profile.first - longer, high)};
  if (limits.max_vertices > 3) return {box};
  return {{box[0], box[1], box[2]}, {box[0], box[2], box[3]}};
}

/// The pieces that take the place of one that does not load.
std::vector<Piece> remade(const Piece& piece, bool lies_on_neighbour, const PieceLimits& limits) {
  // A loss is small if it is 3% of the piece, or both half a pixel and a fifth of it.
  const double area = signed_area(piece);
  const double least_area = area - std::clamp(0.5, 0.03 * area, 0.2 * area);
  if (auto smaller = trimmed(piece, limits.slop, least_area)) return {*smaller};
  std::vector<Piece> about = thickened(piece, lies_on_neighbour, limits);
  const auto wider = trimmed(with_longer_sides(piece, limits.slop), limits.slop, area);
  if (wider && polygon::is_monotone(*wider) &&
      signed_area(*wider) < static_cast<double>(about.size()) * signed_area(about[0])) {
    return {*wider};
  }
  return about;
}

}  // namespace

AreaChange reshape_to_load(std::vector<Piece>& pieces, const PieceLimits& limits) {
  const auto fits = [&](const Piece& piece) { return loads(piece, limits.slop); };
  if (std::ranges::all_of(pieces, fits)) return {};
  std::set<std::array<double, 4>> edges;
  for (const Piece& piece : pieces) {
    for (std::size_t i = 0, before = piece.size() - 1; i < piece.size(); before = i++) {
      edges.insert({piece[before].x, piece[before].y, piece[i].x, piece[i].y});
    }
  }
  AreaChange change;
  std::vector<Piece> reshaped;
  for (const Piece& piece : pieces) {
    if (fits(piece)) {
      reshaped.push_back(piece);
      continue;
    }
    const Profile base(piece);
    const bool is_shared = edges.contains({base.end.x, base.end.y, base.start.x, base.start.y});
    double growth = -signed_area(piece);
    for (Piece& part : remade(piece, is_shared, limits)) {
      growth += signed_area(part);
      reshaped.push_back(std::move(part));
    }
    (growth < 0 ? change.lost : change.added) += std::fabs(growth);
  }
  pieces = std::move(reshaped);
  return change;
}

}  // namespace transect::sprite
