#pragma once

#include <optional>

#include "polygon/brush.hpp"

namespace transect::polygon {

inline double dot(Lanes a, Lanes b) { return a[0] * b[0] + a[1] * b[1]; }
inline double cross(Lanes a, Lanes b) { return a[0] * b[1] - a[1] * b[0]; }
inline Lanes right_of(Lanes heading) { return Lanes{heading[1], -heading[0]}; }

/// An edge or a convex vertex of an outline. Its *offset* is the moved edge, or the arc about the
/// vertex. Points of that are given relative to `base`, which keeps the digits of a far origin.
struct Site {
  Lanes base;
  Lanes in;  ///< The heading, of length 1, as is the next. For an edge they are the same.
  Lanes out;
  double length;  ///< 0 for a vertex.
  Role role;
  bool follows_concave_corner;
  bool is_fixed;  ///< Its offset is no arc, and so must neither be trimmed nor trim another.

  [[nodiscard]] bool is_edge() const { return length > 0; }
  [[nodiscard]] Lanes start(double distance) const { return distance * right_of(in); }
  [[nodiscard]] Lanes end(double distance) const { return distance * right_of(out) + length * out; }
  /// To the nearest point of the site, from one that is relative to another site.
  [[nodiscard]] double squared_distance(const Site& other, Lanes point) const {
    point += other.base - base;
    point -= std::min(std::max(dot(point, out), 0.0), length) * out;
    return dot(point, point);
  }
};

/// What is kept of a site's offset. At a *cusp* it crosses the next one that is kept; elsewhere the
/// next is that of the next site.
struct Kept {
  Index site;
  bool starts_at_cusp;
  Lanes start;
  Lanes end;
};

/// Cuts the loops out of a round offset that a disc skips as it rolls along the outline. That takes
/// about linear time, and leaves few crossings.
///
/// A cut skips the sites between two others, whose offsets cross at a cusp. It adds the pocket that
/// the sites and the cusp enclose, and three facts make that the same as adding their own areas:
///
/// - No skipped site is nearer to the cusp than the distance. So the pocket is simple, and holds
///   every point whose nearest site is skipped.
/// - The pocket is on the outside.
/// - While the scan moves from the corner outwards, its two ends stay within twice the distance of
///   each other. The line between them sweeps the pocket, so all of that belongs to the result.
class OffsetTrimmer {
 public:
  /// The result lasts until the next call.
  std::span<const Kept> trim(std::span<const Site> sites, double distance);

 private:
  /// How an offset follows the one before it on the stack. `gap` passes over sites, if there are
  /// any, that are still to be trimmed among themselves.
  enum class Link : std::uint8_t { tangent, cusp, gap };
  struct Entry {
    Index site;  ///< Counts on in a second round.
    Link link;
    Lanes start;
    Lanes previous_end;  ///< At a cusp.
  };

  [[nodiscard]] Index wrapped(Index i) const {
    return i < std::ssize(sites_) ? i : i - static_cast<Index>(sites_.size());
  }
  [[nodiscard]] const Site& site(Index i) const { return sites_[wrapped(i)]; }
  [[nodiscard]] Entry whole(Index i, Link link) const {
    return {i, link, site(i).start(distance_), Lanes{}};
  }

  [[nodiscard]] bool find_cusp(const Entry& top, Entry& next) const;
  [[nodiscard]] bool is_sound(Index before, const Entry& after) const;
  bool scan(Index next);
  std::optional<std::size_t> scan_round();
  void keep_entries(std::size_t first, std::size_t last);
  void keep_gap(Index first, Index last);

  std::span<const Site> sites_;
  double distance_ = 0;
  Array<Entry> stack_;
  Array<Kept> kept_;
};

}  // namespace transect::polygon
