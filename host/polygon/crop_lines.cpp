#include <algorithm>

#include "polygon/box_about.hpp"
#include "polygon/indexed_region.hpp"
#include "polygon/meeting_points.hpp"
#include "polygon/operations.hpp"
#include "polygon/piece_list.hpp"

namespace transect::polygon {
namespace {

/// Writes each part of a line as a piece with one open ring.
class LineCropper {
 public:
  void write(Path line, const IndexedRegion& region, PieceList& pieces) {
    region_ = &region;
    parts_.clear();
    state_ = State::unknown;
    if (line.size() > 1) follow(line);
    end_part();
    const Rings parts = parts_.rings();
    const bool wraps = parts.size() > 1 && line.front() == line.back() &&
                       parts[0].front() == line.front() && parts_.coords.back() == line.back();
    for (std::size_t i = wraps ? 1 : 0; i < parts.size(); ++i) {
      pieces.list.coords.append(parts[i]);
      if (wraps && i + 1 == parts.size()) pieces.list.coords.append(parts[0].subspan(1));
      pieces.list.end_ring();
      pieces.end_piece();
    }
  }

 private:
  /// Of the line where it has been followed to. It is unknown after a vertex on the boundary.
  enum class State : std::uint8_t { outside, inside, unknown };

  /// A place at which an edge of the line meets the boundary.
  struct Meeting {
    Vertex point;
    int entering;     ///< At a crossing, 1 or -1.
    int overlapping;  ///< 1 where an edge of the region starts to run along it, and -1 at the end.
    bool is_after_point = false;  ///< The point is on the side that the crossing is come to from.
  };

  void end_part() {
    if (std::ssize(parts_.coords) > parts_.offsets.back()) parts_.end_ring();
  }

  /// A path without a length changes nothing.
  void pass(Path path, bool inside) {
    if (std::ranges::all_of(path, [&](const Vertex& p) { return p == path[0]; })) return;
    if (!inside) return end_part();
    parts_.coords.append(path.subspan(std::ssize(parts_.coords) > parts_.offsets.back() ? 1 : 0));
  }

  /// Halves the path until no edge of the region is near it, or it is one edge.
  void follow(Path path) {
    if (path.size() == 2) return follow_edge({path[0], path[1]});
    if (region_->is_near(box_about(path))) {
      if (path.size() > (1 << 12)) check_interrupt();
      follow(path.first(path.size() / 2 + 1));
      follow(path.subspan(path.size() / 2));
    } else {
      if (state_ == State::unknown) state_ = state_of(region_->holds(path[0], path[0]));
      pass(path, state_ == State::inside);
    }
  }

  static State state_of(bool inside) { return inside ? State::inside : State::outside; }

  /// Returns whether the edge's end is on the boundary.
  bool find_meetings(const Segment<double>& edge) {
    const auto place = place_along(edge);
    const auto before = [&](const Vertex& p, const Vertex& q) { return place(p) < place(q); };
    bool ends_on_boundary = false;
    meetings_.clear();
    region_->for_each_edge_near(
        box_about(std::array{edge.start, edge.end}), [&](const Segment<double>& side) {
          const double from = orientation(edge.start, edge.end, side.start);
          const double to = orientation(edge.start, edge.end, side.end);
          if (from * to > 0) return;
          const double start = orientation(side.start, side.end, edge.start);
          const double end = orientation(side.start, side.end, edge.end);
          if (start * end > 0) return;
          if (from == 0 && to == 0) {
            const auto [low, high] = std::minmax(side.start, side.end, before);
            if (before(high, edge.start) || before(edge.end, low)) return;
            meetings_.push_back({std::max(low, edge.start, before), 0, 1});
            meetings_.push_back({std::min(high, edge.end, before), 0, -1});
            ends_on_boundary |= !before(high, edge.end);
          } else if (start == 0 || end == 0) {
            ends_on_boundary |= end == 0;
            if (start == 0) state_ = State::unknown;
          } else if (from == 0 || to == 0) {
            meetings_.push_back({from == 0 ? side.start : side.end, 0, 0});
          } else {
            const Vertex point = rounded_crossing(edge, side);
            meetings_.push_back(
                {point, end > 0 ? 1 : -1, 0, orientation(side.start, side.end, point) * start > 0});
          }
        });
    std::ranges::sort(meetings_, before, &Meeting::point);
    return ends_on_boundary;
  }

  void follow_edge(const Segment<double>& edge) {
    if (edge.start == edge.end) return;
    const bool ends_on_boundary = find_meetings(edge);
    Vertex from = edge.start;  // Where the stretch that is being followed began.
    bool was_inside = false;
    int overlaps = 0;
    const Meeting* next = meetings_.begin();
    for (Vertex at = edge.start; at != edge.end;) {
      // Several crossings may be rounded to one place, from before it and from after it.
      int entering = 0;
      int entering_after = 0;
      for (; next != meetings_.end() && next->point == at; ++next) {
        overlaps += next->overlapping;
        entering += next->entering;
        if (next->entering == 0) state_ = State::unknown;
        if (next->is_after_point) entering_after += next->entering;
      }
      if (overlaps == 0 && state_ == State::unknown) {
        state_ = state_of(region_->holds(at, edge.end));
        entering = entering_after;
      }
      if (entering != 0) state_ = state_of(entering > 0);
      const bool inside = overlaps > 0 || state_ == State::inside;
      if (inside != was_inside) pass(std::array{std::exchange(from, at), at}, was_inside);
      was_inside = inside;
      at = next == meetings_.end() ? edge.end : next->point;
    }
    pass(std::array{from, edge.end}, was_inside);
    if (ends_on_boundary || next != meetings_.end()) state_ = State::unknown;
  }

  const IndexedRegion* region_ = nullptr;
  RingList parts_;
  State state_ = State::unknown;
  Array<Meeting> meetings_;
};

}  // namespace

LinePieces crop(const Workers& workers, const Rings& lines, const IndexedRegion& region) {
  const auto work = [&](LineCropper& cropper, PieceList& pieces, std::size_t i) {
    cropper.write(lines[i], region, pieces);
  };
  Pieces parts = concatenate(workers, make_pieces<LineCropper>(workers, lines, work));
  return {{std::move(parts.coords), std::move(parts.ring_offsets)}, std::move(parts.source)};
}

}  // namespace transect::polygon
