#pragma once

#include "transect/rules/records.hpp"
#include "transect/rules/sides.hpp"

// A segment against a convex polygon. Orientations alone choose the edges, so no two parameters
// are ever compared. The sides of the vertices give the two edges through which the segment's line
// passes, and only those are tested against its ends.
namespace transect::rules {

/// A batch of convex polygons, as `ConvexPolygons` describes it.
template <class T>
struct ConvexEdges {
  const Segment<T>* edges;
  const std::int32_t* numbers;
  const std::int32_t* offsets;
  std::uint32_t polygon_count;
};

/// The segment itself or, since any line through a point will do, a level one.
template <class T>
TRANSECT_RULE Segment<T> line_of(const Segment<T>& segment) {
  const T elsewhere = segment.start.x == 0 ? T{1} : T{0};
  return {segment.start, {segment.start == segment.end ? elsewhere : segment.end.x, segment.end.y}};
}

/// 0, 1 or 2 for a vertex right of, on or left of a line; or `undecided`.
template <Effort Level, class T>
TRANSECT_RULE Word<T> side_of_line(const Segment<T>& line, const Point<T>& vertex) {
  const auto side = [](auto area) -> Word<T> { return area > 0 ? 2 : (area < 0 ? 0 : 1); };
  if constexpr (Level <= Effort::quick) {
    auto area = rough_cross<Level>(line.start, line.end, line.start, vertex);
    return (area.value > 0 ? 2 : 0) | (area.sign_known() ? 0 : undecided);
  } else if constexpr (Level == Effort::compensated) {
    Estimate<T> area = compensated_cross<T>({line.start, line.end}, {line.start, vertex})
                           .zero_if(line.end == vertex);
    const bool known = area.sign_known() & in_exact_range(vertex.x) & in_exact_range(vertex.y);
    return side(area.value) | (known ? 0 : undecided);
  } else {
    return side(orientation(line.start, line.end, vertex));
  }
}

/// The lowest edges through which a line enters and leaves a polygon, of those seen so far, in any
/// order. `enter` may be `undecided`.
template <class T>
struct Chord {
  static constexpr Word<T> none = 0x7fffffff;

  Word<T> enter = none;
  Word<T> exit = none;

  /// Takes the `side_of_line` of an edge's ends.
  TRANSECT_RULE void take(Word<T> start, Word<T> end, Word<T> edge) {
    enter = lesser<Word<T>>(enter, (start > end ? edge : none) | (end < 0 ? undecided : 0));
    exit = lesser(exit, start < end ? edge : none);
  }
};

/// The compensated level needs a segment `in_exact_range`.
template <Effort Level, class T>
TRANSECT_RULE Chord<T> find_chord(const Segment<T>& line, const Segment<T>* edges, Word<T> first,
                                  Word<T> last) {
  // The edges of a clockwise polygon are each reversed, and so follow one another backwards.
  const bool forwards = edges[first].end == edges[first + 1].start;
  const auto edge = [&](Word<T> k) { return forwards ? first + k : last - 1 - k; };
  const Word<T> wrap = side_of_line<Level>(line, edges[edge(0)].start);
  Chord<T> chord;
  Word<T> before = wrap;
  for (Word<T> k = 0; first + k + 1 < last; ++k) {
    const Word<T> after = side_of_line<Level>(line, edges[edge(k)].end);
    chord.take(before, after, edge(k));
    before = after;
  }
  chord.take(before, wrap, edge(last - first - 1));
  return chord;
}

template <class T>
TRANSECT_RARE Chord<T> exact_chord(Segment<T> line, const Segment<T>* edges, Word<T> first,
                                   Word<T> last) {
  return find_chord<Effort::exact>(line, edges, first, last);
}

/// The parameter at which a segment meets the line of an edge that its ends straddle.
template <class T>
TRANSECT_RULE T passing(T start_side, T end_side) {
  return std::fabs(start_side) / (std::fabs(start_side) + std::fabs(end_side));
}

/// How a segment lies to one of its chord's edges.
template <class T>
struct EdgeCrossing {
  T start;  ///< Negative if that end is strictly outside the edge.
  T end;
  T t;  ///< Where it passes, if just one end is outside; or `undecided`.
};

template <Effort Level, class T>
TRANSECT_RULE EdgeCrossing<T> try_edge_crossing(const Segment<T>& segment, const Segment<T>& edge) {
  auto area = estimate_sides<Level>(segment, edge);
  const T size = std::fabs(area.a.value) + std::fabs(area.b.value);
  const bool passes = (area.a.value < 0) != (area.b.value < 0);
  const bool accurate = area.a.accurate_beside(size) & area.b.accurate_beside(size);
  const bool known =
      area.bounds_hold & area.a.sign_known() & area.b.sign_known() & (accurate | !passes);
  const T t = passing(area.a.value, area.b.value);
  return {area.a.value, area.b.value, known ? t : T{undecided}};
}

template <class T>
TRANSECT_RARE EdgeCrossing<T> exact_edge_crossing(Segment<T> segment, Segment<T> edge) {
  Sides<double> side = sides<Effort::exact>(segment, edge);
  return {side.a < 0 ? T{-1} : T{1}, side.b < 0 ? T{-1} : T{1},
          static_cast<T>(passing(side.a, side.b))};
}

template <class T>
TRANSECT_RULE EdgeCrossing<T> edge_crossing(const Segment<T>& segment, const Segment<T>& edge) {
  EdgeCrossing<T> found = try_edge_crossing<Effort::quick>(segment, edge);
  if (found.t == undecided) found = try_edge_crossing<Effort::compensated>(segment, edge);
  return found.t == undecided ? exact_edge_crossing(segment, edge) : found;
}

template <class T>
TRANSECT_RULE Clip<T> no_hit(ClipStatus status) {
  return {undefined<T>, undefined<T>, -1, -1, status, {}};
}

/// The record for a segment whose line has these crossings, if it `has_chord`.
template <class T>
TRANSECT_RULE Clip<T> clipped(const Segment<T>& segment, bool has_chord, const EdgeCrossing<T>& in,
                              const EdgeCrossing<T>& out, std::int32_t in_number,
                              std::int32_t out_number) {
  const bool hit = has_chord & (in.end >= 0) & (out.start >= 0);
  const T first = in.start < 0 ? in.t : T{0};
  const T whole = segment.start == segment.end ? T{0} : T{1};
  // At a grazed corner the two parameters come from different edges and may round apart.
  const T last = greater(out.end < 0 ? out.t : whole, first);
  return {hit ? first : undefined<T>,
          hit ? last : undefined<T>,
          hit & (in.start < 0) ? in_number : -1,
          hit & (out.end < 0) ? out_number : -1,
          hit ? ClipStatus::hit : ClipStatus::miss,
          {}};
}

/// A chord is the same whichever level comes first.
template <Effort First = Effort::quick, class T>
TRANSECT_RULE Clip<T> clip(const Segment<T>& segment, const ConvexEdges<T>& polygons,
                           std::uint32_t which) {
  if (!valid(segment) || which >= polygons.polygon_count) return no_hit<T>(ClipStatus::invalid);
  const Segment<T>* edges = polygons.edges;
  const Word<T> first = polygons.offsets[which];
  const Word<T> last = polygons.offsets[which + 1];

  const Segment<T> line = line_of(segment);
  Chord<T> chord = find_chord<First>(line, edges, first, last);
  if (chord.enter == undecided && in_exact_range(segment)) {
    chord = find_chord<Effort::compensated>(line, edges, first, last);
  }
  if (chord.enter == undecided) chord = exact_chord(line, edges, first, last);
  if (chord.enter == Chord<T>::none) return no_hit<T>(ClipStatus::miss);
  return clipped(segment, true, edge_crossing(segment, edges[chord.enter]),
                 edge_crossing(segment, edges[chord.exit]), polygons.numbers[chord.enter],
                 polygons.numbers[chord.exit]);
}

}  // namespace transect::rules
