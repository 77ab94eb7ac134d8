#include "polygon/douglas_peucker.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/interrupt.hpp"
#include "transect/rules/distance.hpp"

namespace transect::polygon {

/// Among the dropped vertices that are more than `margin` places from both ends.
DouglasPeucker::Farthest DouglasPeucker::farthest(const Shortcut& shortcut,
                                                  std::size_t margin) const {
  const Vertex start = points_[shortcut.first];
  Vertex along{points_[shortcut.last].x - start.x, points_[shortcut.last].y - start.y};
  const double length = std::sqrt(along.x * along.x + along.y * along.y);
  along = length > 0 ? Vertex{along.x / length, along.y / length} : Vertex{1, 0};
  std::size_t place = 0;
  double most = -1;
  for (std::size_t i = shortcut.first + margin + 1; i < shortcut.last - margin; ++i) {
    const Vertex p{points_[i].x - start.x, points_[i].y - start.y};
    const double aside = along.x * p.y - along.y * p.x;
    const double ahead = along.x * p.x + along.y * p.y;
    const double beyond = ahead - rules::clamped(ahead, 0.0, length);
    const double squared = aside * aside + beyond * beyond;
    place = squared > most ? i : place;
    most = rules::greater(squared, most);
  }
  return {place, std::sqrt(most)};
}

/// Exact. If rounding hid a vertex that is too far, `worst` becomes that one.
bool DouglasPeucker::fits(const Shortcut& shortcut, Farthest& worst) const {
  const Segment<double> edge{points_[shortcut.first], points_[shortcut.last]};
  // A distance has under 16 roundings, each relative to the vertex's offset from the start.
  const double doubt = 32 * rules::roundoff<double> *
                       (std::fabs(edge.end.x - edge.start.x) +
                        std::fabs(edge.end.y - edge.start.y) + worst.distance);
  if (std::fabs(worst.distance - tolerance_) > doubt) return worst.distance < tolerance_;
  if (!rules::within_distance(edge, points_[worst.place], tolerance_)) return false;
  for (worst.place = shortcut.first + 1; worst.place < shortcut.last; ++worst.place) {
    if (!rules::within_distance(edge, points_[worst.place], tolerance_)) return false;
  }
  return true;
}

// On combs and spirals the farthest vertex is always near an end, which would take quadratic time.
// After a run of such divisions, the farthest vertex of the middle half is taken.
void DouglasPeucker::push_halves(const Shortcut& shortcut, std::size_t place) {
  constexpr int patience = 8;
  const std::size_t span = shortcut.last - shortcut.first;
  int lopsided = shortcut.lopsided;
  if (std::min(place - shortcut.first, shortcut.last - place) < span / 32 &&
      ++lopsided > patience) {
    place = farthest(shortcut, span / 4).place;
  }
  kept_[place] = 1;
  for (const Shortcut half :
       {Shortcut{place, shortcut.last, lopsided}, {shortcut.first, place, lopsided}}) {
    if (half.drops_any()) pending_.push_back(half);
  }
}

void DouglasPeucker::divide(Shortcut whole, int forced, Array<Shortcut>& parts) {
  if (whole.drops_any()) pending_.push_back(whole);
  for (; forced > 0 && !pending_.empty(); --forced) {
    Shortcut* const worst = std::ranges::max_element(
        pending_, {}, [&](const Shortcut& shortcut) { return farthest(shortcut, 0).distance; });
    const Shortcut shortcut = *worst;
    std::copy(worst + 1, pending_.end(), worst);
    pending_.pop_back();
    push_halves(shortcut, farthest(shortcut, 0).place);
  }
  while (!pending_.empty()) {
    const Shortcut shortcut = pending_.back();
    pending_.pop_back();
    if (shortcut.last - shortcut.first > 1 << 14) check_interrupt();
    Farthest worst = farthest(shortcut, 0);
    if (fits(shortcut, worst)) {
      parts.push_back(shortcut);
    } else {
      push_halves(shortcut, worst.place);
    }
  }
}

}  // namespace transect::polygon
