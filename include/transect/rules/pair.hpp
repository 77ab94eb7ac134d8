#pragma once

#include "transect/rules/records.hpp"
#include "transect/rules/sides.hpp"

// How and where two segments meet. `try_` rules are branch-free and may answer `undecided`;
// `classify` and `intersect` go on to the next level of effort when they do.
namespace transect::rules {

/// An enumerator as a word of T's width.
template <class T, class Enum>
TRANSECT_RULE constexpr Word<T> code(Enum value) {
  return static_cast<Word<T>>(value);
}

/// What the bounding boxes of two segments have in common; empty if low > high.
template <class T>
struct CommonBox {
  Point<T> low;
  Point<T> high;

  TRANSECT_RULE CommonBox(const Segment<T>& p, const Segment<T>& q)
      : low{greater(lesser(p.start.x, p.end.x), lesser(q.start.x, q.end.x)),
            greater(lesser(p.start.y, p.end.y), lesser(q.start.y, q.end.y))},
        high{lesser(greater(p.start.x, p.end.x), greater(q.start.x, q.end.x)),
             lesser(greater(p.start.y, p.end.y), greater(q.start.y, q.end.y))} {}
};

template <class T>
TRANSECT_RULE bool straddles(T side, T other_side) {
  return (lesser(side, other_side) <= 0) & (greater(side, other_side) >= 0);
}

template <class T>
TRANSECT_RULE bool straddle_each_other(const Sides<T>& side) {
  return straddles(side.a, side.b) & straddles(side.c, side.d);
}

template <class T>
TRANSECT_RULE Word<T> relation(const Segment<T>& ab, const Segment<T>& cd, const Sides<T>& side) {
  const CommonBox<T> box(ab, cd);
  const bool meet =
      straddle_each_other(side) & (box.low.x <= box.high.x) & (box.low.y <= box.high.y);
  const bool end_on_line = (side.a == 0) | (side.b == 0) | (side.c == 0) | (side.d == 0);
  const bool shared_end =
      (ab.start == cd.start) | (ab.start == cd.end) | (ab.end == cd.start) | (ab.end == cd.end);
  const bool overlap =
      (side.a == 0) & (side.b == 0) & ((box.low.x < box.high.x) | (box.low.y < box.high.y));

  Word<T> answer = end_on_line ? code<T>(Relation::t_junction) : code<T>(Relation::cross);
  answer = shared_end ? code<T>(Relation::shared_end) : answer;
  answer = overlap ? code<T>(Relation::overlap) : answer;
  return meet ? answer : code<T>(Relation::disjoint);
}

/// The code of a `Relation`, or `undecided`.
template <Effort Level, class T>
TRANSECT_RULE Word<T> try_classify(const Segment<T>& ab, const Segment<T>& cd) {
  const Sides<T> side = sides<Level>(ab, cd);
  if constexpr (Level == Effort::quick) {
    const bool in_range = sizeof(T) == 4 || (moderate(ab) & moderate(cd));
    const Word<T> answer =
        straddle_each_other(side) ? code<T>(Relation::cross) : code<T>(Relation::disjoint);
    return (side.known & in_range) ? answer : undecided;
  } else {
    const Word<T> answer = relation(ab, cd, side);
    return side.known ? answer : undecided;
  }
}

template <class T>
TRANSECT_RARE Relation classify_exactly(Segment<T> ab, Segment<T> cd) {
  if (!valid(ab) || !valid(cd)) return Relation::invalid;
  return static_cast<Relation>(relation(widened(ab), widened(cd), sides<Effort::exact>(ab, cd)));
}

template <class T>
TRANSECT_RULE Relation classify(const Segment<T>& ab, const Segment<T>& cd) {
  Word<T> answer = try_classify<Effort::quick>(ab, cd);
  if (answer == undecided) answer = try_classify<Effort::compensated>(ab, cd);
  return answer == undecided ? classify_exactly(ab, cd) : static_cast<Relation>(answer);
}

/// An `Intersection` as four words of one width.
template <class T>
struct Meeting {
  T lambda;
  T mu;
  T lambda_last;
  Word<T> codes;  ///< The relation, then the two places, a byte each; or `undecided`.

  template <class Narrow>
  [[nodiscard]] TRANSECT_RULE Intersection<Narrow> record() const {
    return {narrowed<Narrow>(lambda),
            narrowed<Narrow>(mu),
            narrowed<Narrow>(lambda_last),
            static_cast<Relation>(codes & 0xff),
            static_cast<Place>((codes >> 8) & 0xff),
            static_cast<Place>(codes >> 16),
            {}};
  }
};

/// Where a parameter lies, from numbers with the signs of t and of t - 1.
template <class T>
TRANSECT_RULE Word<T> place(T from_start, T from_end) {
  Word<T> answer = from_start < 0 ? code<T>(Place::before) : code<T>(Place::inside);
  answer = from_start == 0 ? code<T>(Place::start) : answer;
  answer = from_end == 0 ? code<T>(Place::end) : answer;
  return from_end > 0 ? code<T>(Place::after) : answer;
}

/// Moves a rounded parameter to the right side of 1, given a number with the sign of t - 1.
template <class T>
TRANSECT_RULE T settled(T t, T from_end) {
  return ((from_end >= 0) & (t < 1)) | ((from_end <= 0) & (t > 1)) ? T{1} : t;
}

/// `turn` is (B - A) x (D - C), with its exact sign.
template <class T>
TRANSECT_RULE Meeting<T> meeting(const Segment<T>& ab, const Segment<T>& cd, const Sides<T>& side,
                                 T turn) {
  const Word<T> how = relation(ab, cd, side);
  const bool meet = how != code<T>(Relation::disjoint);
  const bool parallel = turn == 0;

  // Lines that meet: lambda = a / turn and lambda - 1 = b / turn; mu = -c / turn, and so on.
  const T sign = turn < 0 ? -1 : 1;
  const T from_a = side.a * sign;
  const T from_b = side.b * sign;
  const T from_c = -side.c * sign;
  const T from_d = -side.d * sign;
  const Word<T> places = place(from_a, from_b) << 8 | place(from_c, from_d) << 16;

  // Segments on one line: measure along an axis on which they are not both points.
  const CommonBox<T> box(ab, cd);
  const bool use_x = (ab.start.x != ab.end.x) | (cd.start.x != cd.end.x);
  const T a = use_x ? ab.start.x : ab.start.y;
  const T c = use_x ? cd.start.x : cd.start.y;
  const T ab_length = (use_x ? ab.end.x : ab.end.y) - a;
  const T cd_length = (use_x ? cd.end.x : cd.end.y) - c;
  const T low = use_x ? box.low.x : box.low.y;
  const T high = use_x ? box.high.x : box.high.y;
  const T first = ab_length < 0 ? high : low;
  const T last = ab_length < 0 ? low : high;

  const T ab_unit = parallel ? (ab_length == 0 ? T{1} : ab_length) : std::fabs(turn);
  const T cd_unit = parallel ? (cd_length == 0 ? T{1} : cd_length) : std::fabs(turn);
  const T raw_lambda = (parallel ? first - a : from_a) / ab_unit;
  const T raw_mu = (parallel ? first - c : from_c) / cd_unit;
  const T raw_last = (last - a) / ab_unit;
  // Adding zero turns -0 into +0.
  const T lambda = (parallel ? raw_lambda : settled(raw_lambda, from_b)) + 0;
  const T mu = (parallel ? raw_mu : settled(raw_mu, from_d)) + 0;
  const T lambda_last = parallel ? raw_last + 0 : lambda;

  const bool defined = meet | (turn != 0);
  return {defined ? lambda : undefined<T>, defined ? mu : undefined<T>,
          meet ? lambda_last : undefined<T>, how | (parallel ? 0 : places)};
}

template <class T>
TRANSECT_RULE Meeting<T> try_intersect(const Segment<T>& ab, const Segment<T>& cd) {
  const SideEstimates<T> area = estimate_sides(ab, cd);
  const Sides<T> side = area.sides();
  const Estimate<T> turn =
      compensated_cross(Offset<T>(ab.start, ab.end), Offset<T>(cd.start, cd.end))
          .zero_if((side.c == 0) & (side.d == 0));
  const T size = std::fabs(turn.value);
  const bool accurate = turn.accurate_beside(size) &
                        ((size == 0) | (area.a.accurate_beside(greater(size, std::fabs(side.a))) &
                                        area.c.accurate_beside(greater(size, std::fabs(side.c)))));
  Meeting<T> answer = meeting(ab, cd, side, turn.value);
  answer.codes = (side.known & accurate) ? answer.codes : undecided;
  return answer;
}

template <class T>
TRANSECT_RARE Intersection<T> intersect_exactly(Segment<T> ab, Segment<T> cd) {
  if (!valid(ab) || !valid(cd)) {
    return {
        undefined<T>, undefined<T>, undefined<T>, Relation::invalid, Place::none, Place::none, {}};
  }
  const Segment<double> p = widened(ab);
  const Segment<double> q = widened(cd);
  return meeting(p, q, sides<Effort::exact>(p, q), exact_cross(p.start, p.end, q.start, q.end))
      .template record<T>();
}

template <class T>
TRANSECT_RULE Intersection<T> intersect(const Segment<T>& ab, const Segment<T>& cd) {
  const Meeting<T> answer = try_intersect(ab, cd);
  return answer.codes == undecided ? intersect_exactly(ab, cd) : answer.template record<T>();
}

}  // namespace transect::rules
