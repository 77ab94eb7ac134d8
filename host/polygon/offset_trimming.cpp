#include "polygon/offset_trimming.hpp"

#include <cmath>

#include "runtime/interrupt.hpp"

namespace transect::polygon {
namespace {

/// A squared distance is taken as under the offset's from here down. Sites that meet are at just
/// that distance from each other's offsets, but for rounding.
constexpr double nearly_one = 1 - 0x1p-44;

/// Whether a point on a site's moved line or circle lies between two others on its offset.
bool is_between(const Site& site, Lanes first, Lanes point, Lanes last) {
  if (site.is_edge()) return dot(point - first, site.out) >= 0 && dot(last - point, site.out) >= 0;
  return cross(first, point) >= 0 && cross(point, last) >= 0 &&
         (dot(first, point) >= 0 || dot(point, last) >= 0);
}

/// Where the moved line of an edge enters (-1) or leaves (1) the disc about a point. NaN if never.
Lanes line_with_circle(const Site& edge, Lanes centre, double distance, double way) {
  const double height = dot(centre, right_of(edge.out));
  const double along = dot(centre, edge.out) + way * std::sqrt(height * (2 * distance - height));
  return edge.start(distance) + along * edge.out;
}

}  // namespace

/// Where the top's offset runs into the area of the next site.
bool OffsetTrimmer::find_cusp(const Entry& top, Entry& next) const {
  const Site& a = site(top.site);
  const Site& b = site(next.site);
  const Lanes apart = b.base - a.base;
  Lanes& on_a = next.previous_end;
  Lanes& on_b = next.start;
  if (a.is_edge() && b.is_edge()) {
    // Lines that meet at a vertex cross at the tangent of half their angle on either side of it.
    const Lanes sum = a.out + b.out;
    const Lanes change = b.out - a.out;
    const double back = distance_ * std::sqrt(dot(change, change) / dot(sum, sum));
    double along_a = a.length - back;
    double along_b = back;
    if (next.site != top.site + 1) {
      const double turn = cross(a.out, b.out);
      if (turn >= 0) return false;
      along_a = cross(apart, b.out) / turn - back;
      along_b = cross(apart, a.out) / turn + back;
    }
    on_a = a.start(distance_) + along_a * a.out;
    on_b = b.start(distance_) + along_b * b.out;
    if (next.site == top.site + 1) return along_a >= dot(top.start, a.out) && along_b <= b.length;
  } else if (a.is_edge()) {
    on_a = line_with_circle(a, apart, distance_, -1);
    on_b = on_a - apart;
  } else if (b.is_edge()) {
    on_b = line_with_circle(b, -apart, distance_, 1);
    on_a = on_b + apart;
  } else {
    const Lanes aside =
        std::sqrt(distance_ * distance_ / dot(apart, apart) - 0.25) * right_of(apart);
    on_a = aside + apart / 2;
    on_b = aside - apart / 2;
  }
  // Lines that are nearly parallel can give two points that are not one.
  const Lanes miss = on_a - on_b - apart;
  return is_between(a, top.start, on_a, a.end(distance_)) &&
         is_between(b, b.start(distance_), on_b, b.end(distance_)) &&
         dot(miss, miss) <= 0x1p-88 * (dot(on_a, on_a) + dot(on_b, on_b));
}

/// The first two of the facts that a cut needs.
bool OffsetTrimmer::is_sound(Index before, const Entry& after) const {
  if (after.site == before + 1) return true;
  const Site& a = site(before);
  const Site& b = site(after.site);
  // The pocket is on the outside if the way from the cusp and back to it turns right. Half turns
  // are counted by the signs of headings, which is exact where an area would not be.
  const auto rises = [](Lanes heading) { return sweeps_before({0, 0}, {heading[0], heading[1]}); };
  const auto heading_at = [](const Site& on, Lanes point) {
    return on.is_edge() ? on.out : -right_of(point);
  };
  bool rising = rises(heading_at(a, after.previous_end));
  const auto changes = [&](Lanes heading) {
    return static_cast<int>(std::exchange(rising, rises(heading)) != rises(heading));
  };
  int half_turns = changes(a.out);
  double nearest = rules::endless<double>;
  for (Index i = before + 1; i < after.site; ++i) {
    half_turns -= changes(site(i).in);
    half_turns += changes(site(i).out);
    // The edges of a vertex at either end start at its foot, and lead away from the cusp.
    const bool leads_away =
        (i == before + 1 && !a.is_edge()) || (i + 1 == after.site && !b.is_edge());
    if (leads_away || !site(i).is_edge()) continue;
    nearest = std::min(nearest, site(i).squared_distance(b, after.start));
  }
  half_turns -= changes(b.in);
  half_turns += changes(heading_at(b, after.start));
  // An edge within rounding of the distance might pass between the cusp and a foot.
  const double lever =
      std::sqrt(dot(after.start, after.start) + dot(after.previous_end, after.previous_end));
  return (half_turns == 0 || half_turns == -1) &&
         nearest > distance_ * (distance_ + 0x1p-42 * lever);
}

/// Takes in one more site, and returns whether its offset is on the stack.
bool OffsetTrimmer::scan(Index next) {
  const Site& b = site(next);
  check_interrupt_at(next);
  const double reach = distance_ * distance_;
  if (stack_.back().site + 1 == next && !b.follows_concave_corner) {
    stack_.push_back(whole(next, Link::tangent));
    return true;
  }
  while (!b.is_fixed && !site(stack_.back().site).is_fixed) {
    const Entry& top = stack_.back();
    const Site& a = site(top.site);
    if (b.squared_distance(a, top.start) < nearly_one * reach) {
      const bool is_last = top.link == Link::gap;
      stack_.pop_back();
      if (is_last) break;
    } else if (Entry entry{next, Link::cusp, Lanes{}, Lanes{}}; find_cusp(top, entry)) {
      stack_.push_back(entry);
      return true;
    } else if (a.squared_distance(b, b.length * b.out) < 4 * reach) {
      return false;
    } else {
      break;
    }
  }
  stack_.push_back(whole(next, Link::gap));
  return true;
}

/// Scans on until the top of the stack is a site that is on it already, and returns that entry.
std::optional<std::size_t> OffsetTrimmer::scan_round() {
  const auto count = static_cast<Index>(sites_.size());
  stack_.assign(1, whole(0, Link::gap));
  for (Index next = 1; next < 2 * count && next - stack_.back().site < count; ++next) {
    if (!scan(next) || next < count || stack_.back().link == Link::gap) continue;
    const Entry* const same = std::ranges::lower_bound(stack_, next - count, {}, &Entry::site);
    if (same->site != next - count || same + 2 >= stack_.end()) continue;
    const Site& twice = site(next);
    if (same[1].link != Link::cusp || stack_.back().link != Link::cusp ||
        is_between(twice, stack_.back().start, same[1].previous_end, twice.end(distance_))) {
      return same - stack_.begin();
    }
  }
  return std::nullopt;
}

/// Keeps the entries from `first` up to `last`, which follow what was kept last.
void OffsetTrimmer::keep_entries(std::size_t first, std::size_t last) {
  for (std::size_t i = first; i < last; ++i) {
    const Entry entry = stack_[i];
    const Index before = kept_.back().site;
    const Site& own = site(entry.site);
    if (entry.link == Link::cusp && is_sound(before, entry)) {
      kept_.back().end = entry.previous_end;
      kept_.push_back({entry.site, true, entry.start, own.end(distance_)});
    } else {
      if (before + 1 < entry.site) keep_gap(before + 1, entry.site);
      kept_.push_back({entry.site, false, own.start(distance_), own.end(distance_)});
    }
  }
}

/// Trims each half of the sites from `first` up to `last` on its own.
void OffsetTrimmer::keep_gap(Index first, Index last) {
  const Index middle = first + (last - first) / 2;
  for (const auto& [from, to] : {std::pair(first, middle), {middle, last}}) {
    if (from == to) continue;
    const std::size_t bottom = stack_.size();
    stack_.push_back(whole(from, Link::gap));
    for (Index next = from + 1; next < to; ++next) scan(next);
    if (stack_.back().site + 1 < to) stack_.push_back(whole(to - 1, Link::gap));
    keep_entries(bottom, stack_.size());
    stack_.resize(bottom);
  }
}

std::span<const Kept> OffsetTrimmer::trim(std::span<const Site> sites, double distance) {
  sites_ = sites;
  distance_ = distance;
  // The first entry stands for the site that is kept last, and only collects that one's end.
  const std::optional<std::size_t> again = scan_round();
  const Index first = again ? stack_[*again].site : 0;
  kept_.assign(1, {first, false, Lanes{}, site(first).end(distance)});
  if (again) {
    keep_entries(*again + 1, stack_.size());
  } else {
    keep_gap(1, static_cast<Index>(sites.size()) + 1);
  }
  kept_.back().end = kept_[0].end;
  for (Kept& kept : kept_) kept.site = wrapped(kept.site);
  return std::span(kept_).subspan(1);
}

}  // namespace transect::polygon
