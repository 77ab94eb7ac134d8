#pragma once

#include "transect/rules/boxes.hpp"
#include "transect/rules/records.hpp"
#include "transect/rules/sides.hpp"

// A segment against a convex polygon. Orientations alone choose the edges, so no two parameters
// are ever compared: an edge holds the entry point when the start is strictly outside it, the end
// is not, and the segment's line passes between its vertices.
namespace transect::rules {

/// A batch of convex polygons, as `ConvexPolygons` describes it.
template <class T>
struct ConvexEdges {
  const Segment<T>* edges;
  const std::int32_t* numbers;
  const std::int32_t* offsets;
  std::uint32_t polygon_count;
};

/// What the edges seen so far say about each end of a segment: `undecided`, the index of the edge
/// through which it passes, `outside` or `inside`. The least answer wins, in any order of edges.
template <class T>
struct Gates {
  static constexpr Word<T> inside = 0x7fffffff;
  static constexpr Word<T> outside = inside - 1;

  Word<T> enter = inside;
  Word<T> exit = inside;

  template <Effort Level>
  TRANSECT_RULE void visit(const Segment<T>& segment, const Segment<T>& edge, Word<T> index) {
    take(sides<Level>(segment, edge), index);
  }

  template <class Area>
  TRANSECT_RULE void take(const Sides<Area>& side, Word<T> index) {
    const bool enters = (side.b >= 0) & (side.c >= 0) & (side.d <= 0);
    const bool exits = (side.a >= 0) & (side.c <= 0) & (side.d >= 0);
    const Word<T> start = side.a < 0 ? (enters ? index : outside) : inside;
    const Word<T> end = side.b < 0 ? (exits ? index : outside) : inside;
    enter = lesser<Word<T>>(enter, side.known ? start : undecided);
    exit = lesser(exit, end);
  }
};

/// The quick level with one error bound for a whole polygon, which halves the work for each edge.
template <class T>
struct RoughGates {
  Gates<T> gates;
  T least_by_edge = endless<T>;     ///< Of the areas that an edge spans with an end of the segment.
  T least_by_segment = endless<T>;  ///< Of those that the segment spans with a vertex.

  TRANSECT_RULE void visit(const Segment<T>& segment, const Segment<T>& edge, Word<T> index) {
    Sides<T> side = sides<Effort::quick>(segment, edge);
    side.known = true;
    gates.take(side, index);
    least_by_edge = lesser(least_by_edge, lesser(std::fabs(side.a), std::fabs(side.b)));
    least_by_segment = lesser(least_by_segment, lesser(std::fabs(side.c), std::fabs(side.d)));
  }

  /// Takes a box round the polygon. Each area is u x v, with u no larger than that box or the
  /// segment's, and v no larger than the box round both. The bound is that of `Rough`.
  [[nodiscard]] TRANSECT_RULE Gates<T> checked(const Segment<T>& segment,
                                               const Segment<T>& polygon) const {
    Segment<T> own = rising(segment);
    Segment<T> both = box_round(own, polygon);
    const auto error = [&](const Segment<T>& box) {
      const T products = (box.end.x - box.start.x) * (both.end.y - both.start.y) +
                         (box.end.y - box.start.y) * (both.end.x - both.start.x);
      return 4 * roundoff<T> * products + smallest_normal<T>;
    };
    const bool known = (least_by_edge > error(polygon)) & (least_by_segment > error(own));
    return {known ? gates.enter : undecided, gates.exit};
  }
};

template <class T>
TRANSECT_RULE Gates<T> find_gates_roughly(const Segment<T>& segment, const Segment<T>* edges,
                                          Word<T> first, Word<T> last) {
  RoughGates<T> rough;
  Segment<T> box = empty_box<T>();
  for (Word<T> i = first; i < last; ++i) {
    Segment<T> edge = edges[i];
    rough.visit(segment, edge, i);
    box = box_round(box, {edge.start, edge.start});
  }
  return rough.checked(segment, box);
}

template <class T>
TRANSECT_RULE Gates<T> find_gates_with_care(const Segment<T>& segment, const Segment<T>* edges,
                                            Word<T> first, Word<T> last) {
  Gates<T> gates;
  for (Word<T> i = first; i < last; ++i)
    gates.template visit<Effort::compensated>(segment, edges[i], i);
  return gates;
}

/// The parameter at which a segment meets the line of an edge that its ends straddle.
template <class T>
TRANSECT_RULE T passing(T start_side, T end_side) {
  return std::fabs(start_side) / (std::fabs(start_side) + std::fabs(end_side));
}

/// That parameter, or `undecided`.
template <Effort Level, class T>
TRANSECT_RULE T try_parameter(const Segment<T>& segment, const Segment<T>& edge) {
  auto area = estimate_sides<Level>(segment, edge);
  const T size = std::fabs(area.a.value) + std::fabs(area.b.value);
  const bool known = area.bounds_hold & area.a.sign_known() & area.b.sign_known() &
                     area.a.accurate_beside(size) & area.b.accurate_beside(size);
  const T t = passing(area.a.value, area.b.value);
  return known ? t : T{undecided};
}

template <class T>
TRANSECT_RARE T exact_parameter(Segment<T> segment, Segment<T> edge) {
  Sides<double> side = sides<Effort::exact>(segment, edge);
  return static_cast<T>(passing(side.a, side.b));
}

template <class T>
TRANSECT_RULE T parameter(const Segment<T>& segment, const Segment<T>& edge) {
  T t = try_parameter<Effort::quick>(segment, edge);
  if (t == undecided) t = try_parameter<Effort::compensated>(segment, edge);
  return t == undecided ? exact_parameter(segment, edge) : t;
}

template <class T>
TRANSECT_RULE Clip<T> no_hit(ClipStatus status) {
  return {undefined<T>, undefined<T>, -1, -1, status, {}};
}

/// The record of a hit. A parameter is read only if its gate is an edge.
template <class T>
TRANSECT_RULE Clip<T> hit(const Segment<T>& segment, const Gates<T>& gates, T t_enter, T t_exit,
                          std::int32_t enter_number, std::int32_t exit_number) {
  const bool enters = gates.enter != Gates<T>::inside;
  const bool exits = gates.exit != Gates<T>::inside;
  const T first = enters ? t_enter : T{0};
  const T whole = segment.start == segment.end ? T{0} : T{1};
  // At a grazed corner the two parameters come from different edges and may round apart.
  const T last = greater(exits ? t_exit : whole, first);
  return {first, last, enters ? enter_number : -1, exits ? exit_number : -1, ClipStatus::hit, {}};
}

template <class T>
TRANSECT_RARE Gates<T> find_gates_exactly(Segment<T> segment, const Segment<T>* edges,
                                          Word<T> first, Word<T> last) {
  Gates<T> gates;
  for (Word<T> i = first; i < last; ++i) {
    Gates<T> tried = gates;
    tried.template visit<Effort::quick>(segment, edges[i], i);
    if (tried.enter == undecided) {
      gates.template visit<Effort::exact>(segment, edges[i], i);
    } else {
      gates = tried;
    }
  }
  return gates;
}

template <class T>
TRANSECT_RULE Clip<T> clip(const Segment<T>& segment, const ConvexEdges<T>& polygons,
                           std::uint32_t which) {
  if (!valid(segment) || which >= polygons.polygon_count) return no_hit<T>(ClipStatus::invalid);
  const Segment<T>* edges = polygons.edges;
  const Word<T> first = polygons.offsets[which];
  const Word<T> last = polygons.offsets[which + 1];

  Gates<T> gates = find_gates_roughly(segment, edges, first, last);
  if (gates.enter == undecided) gates = find_gates_with_care(segment, edges, first, last);
  if (gates.enter == undecided) gates = find_gates_exactly(segment, edges, first, last);
  if (gates.enter == Gates<T>::outside) return no_hit<T>(ClipStatus::miss);

  const bool enters = gates.enter != Gates<T>::inside;
  const bool exits = gates.exit != Gates<T>::inside;
  return hit(segment, gates, enters ? parameter(segment, edges[gates.enter]) : T{0},
             exits ? parameter(segment, edges[gates.exit]) : T{0},
             enters ? polygons.numbers[gates.enter] : 0, exits ? polygons.numbers[gates.exit] : 0);
}

}  // namespace transect::rules
