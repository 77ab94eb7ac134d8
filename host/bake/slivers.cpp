#include "bake/slivers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>

#include "bake/vectors.hpp"

namespace transect::sprite {
namespace {

using polygon::orientation;
using polygon::Path;

// The search takes time in the sixth power of the vertices. Two pieces of eight have fourteen.
constexpr std::size_t most_vertices_to_divide = 16;

bool is_sliver(Path piece, const PieceLimits& limits) {
  return is_thinner(piece, limits.min_thickness) || !loads(piece, limits.slop);
}

/// The ring without its straight corners, if that is a piece within the limits.
std::optional<Piece> as_piece(Path ring, const PieceLimits& limits) {
  Piece piece;
  for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
    const Vertex& after = ring[(i + 1) % ring.size()];
    const double turn = orientation(ring[before], ring[i], after);
    const bool doubles_back =
        polygon::sweeps_before(ring[before], ring[i]) != polygon::sweeps_before(ring[i], after);
    if (turn < 0 || (turn == 0 && doubles_back)) return std::nullopt;
    if (turn > 0) piece.push_back(ring[i]);
  }
  if (piece.size() > limits.max_vertices || is_sliver(piece, limits)) {
    return std::nullopt;
  }
  return piece;
}

/// Divides a simple ring by so many chords, or gives nothing. If every part is convex and
/// counter-clockwise, their winding numbers add up to the ring's, so no chord can have left it.
std::vector<Piece> divided(Piece ring, int chords, const PieceLimits& limits) {
  if (chords == 0) {
    std::optional<Piece> whole = as_piece(ring, limits);
    return whole ? std::vector<Piece>{std::move(*whole)} : std::vector<Piece>{};
  }
  for (std::size_t start = 0; start < ring.size(); ++start) {
    for (auto end = ring.begin() + 2; end + 1 < ring.end(); ++end) {
      std::optional<Piece> first = as_piece({ring.begin(), end + 1}, limits);
      if (!first) continue;
      Piece rest(end, ring.end());
      rest.push_back(ring[0]);
      std::vector<Piece> parts = divided(std::move(rest), chords - 1, limits);
      if (parts.empty()) continue;
      parts.push_back(std::move(*first));
      return parts;
    }
    std::ranges::rotate(ring, ring.begin() + 1);
  }
  return {};
}

/// The ring about two pieces, of which the first has an edge from `start` to `end` and the second
/// the same edge reversed.
Piece joined(const Piece& first, const Piece& second, Vertex start, Vertex end) {
  Piece ring;
  for (const auto& [piece, from] : {std::pair(&first, end), std::pair(&second, start)}) {
    std::ranges::rotate_copy(*piece, std::ranges::find(*piece, from), std::back_inserter(ring));
    ring.pop_back();
  }
  return ring;
}

class Mender {
 public:
  Mender(std::vector<Piece>& pieces, const PieceLimits& limits) : pieces_(pieces), limits_(limits) {
    for (std::size_t i = 0; i < pieces.size(); ++i) enter(i);
  }

  /// Leaves the pieces that it replaces empty, and adds the new ones at the end.
  void mend(std::size_t thin) {
    for (int chords = 0; chords <= 2; ++chords) {
      const Piece& piece = pieces_[thin];
      for (std::size_t i = 0, before = piece.size() - 1; i < piece.size(); before = i++) {
        const auto owner = owners_.find(key_of(piece[i], piece[before]));
        if (owner == owners_.end()) continue;
        Piece& other = pieces_[owner->second];
        if (other.empty() || piece.size() + other.size() - 2 > most_vertices_to_divide) continue;
        std::vector<Piece> parts =
            divided(joined(piece, other, piece[before], piece[i]), chords, limits_);
        if (parts.empty()) continue;
        other.clear();
        pieces_[thin].clear();
        for (Piece& part : parts) {
          pieces_.push_back(std::move(part));
          enter(pieces_.size() - 1);
        }
        return;
      }
    }
  }

 private:
  using Edge = std::array<double, 4>;

  static Edge key_of(Vertex start, Vertex end) { return {start.x, start.y, end.x, end.y}; }

  void enter(std::size_t number) {
    const Piece& piece = pieces_[number];
    for (std::size_t i = 0, before = piece.size() - 1; i < piece.size(); before = i++) {
      owners_[key_of(piece[before], piece[i])] = number;
    }
  }

  std::vector<Piece>& pieces_;
  PieceLimits limits_;
  std::map<Edge, std::size_t> owners_;
};

}  // namespace

bool is_thinner(Path piece, double thickness) {
  // Rotating calipers (Shamos, 1978): the farthest vertex from each edge only moves on.
  std::size_t far = 1;
  for (std::size_t i = 0, before = piece.size() - 1; i < piece.size(); before = i++) {
    const Vertex& start = piece[before];
    const Vertex along{piece[i].x - start.x, piece[i].y - start.y};
    const auto height = [&](std::size_t vertex) {
      const Vertex& p = piece[vertex % piece.size()];
      return along.x * (p.y - start.y) - along.y * (p.x - start.x);
    };
    while (height(far + 1) > height(far)) ++far;
    if (height(far) < thickness * std::sqrt(along.x * along.x + along.y * along.y)) return true;
  }
  return false;
}

bool loads(Path piece, double slop) {
  const auto at = [&](std::size_t i) { return piece[i < piece.size() ? i : i - piece.size()]; };
  const auto square = [](Vertex v) { return dot(v, v); };
  for (std::size_t i = 0; i < piece.size(); ++i) {
    // An engine takes at most eight vertices, which this compares in all pairs.
    for (std::size_t k = 1; k <= std::min<std::size_t>(4, piece.size() / 2); ++k) {
      if (square(at(i + k) - at(i)) < 16 * slop * slop) return false;
    }
    const Vertex in = at(i + 1) - at(i);
    const Vertex out = at(i + 2) - at(i + 1);
    const double longest = std::max({square(in), square(out), square(in + out)});
    if (cross(in, out) < 2 * slop * std::sqrt(longest)) return false;
  }
  return true;
}

void mend_slivers(std::vector<Piece>& pieces, const PieceLimits& limits) {
  std::optional<Mender> mender;
  for (std::size_t i = 0, count = pieces.size(); i < count; ++i) {
    if (pieces[i].empty() || !is_sliver(pieces[i], limits)) continue;
    if (!mender) mender.emplace(pieces, limits);
    mender->mend(i);
  }
  std::erase(pieces, Piece{});
}

}  // namespace transect::sprite
