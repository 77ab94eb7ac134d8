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
TRANSECT_RULE bool share_an_end(const Segment<T>& ab, const Segment<T>& cd) {
  return (ab.start == cd.start) | (ab.start == cd.end) | (ab.end == cd.start) | (ab.end == cd.end);
}

template <class T>
TRANSECT_RULE Word<T> relation(const Segment<T>& ab, const Segment<T>& cd, const Sides<T>& side) {
  CommonBox<T> box(ab, cd);
  const bool meet =
      straddle_each_other(side) & (box.low.x <= box.high.x) & (box.low.y <= box.high.y);
  const bool end_on_line = (side.a == 0) | (side.b == 0) | (side.c == 0) | (side.d == 0);
  const bool shared_end = share_an_end(ab, cd);
  const bool overlap =
      (side.a == 0) & (side.b == 0) & ((box.low.x < box.high.x) | (box.low.y < box.high.y));

  Word<T> answer = end_on_line ? code<T>(Relation::t_junction) : code<T>(Relation::cross);
  answer = shared_end ? code<T>(Relation::shared_end) : answer;
  answer = overlap ? code<T>(Relation::overlap) : answer;
  return meet ? answer : code<T>(Relation::disjoint);
}

/// Up to the quick level, where no side is zero.
template <class T>
TRANSECT_RULE Word<T> general_relation(const Sides<T>& side) {
  return straddle_each_other(side) ? code<T>(Relation::cross) : code<T>(Relation::disjoint);
}

/// The check that the first two levels leave out. A float32 that is not finite fails by itself.
template <Effort Level, class T>
TRANSECT_RULE bool in_range(const Segment<T>& ab, const Segment<T>& cd) {
  if constexpr (Level <= Effort::quick && sizeof(T) == 8) return valid(ab) & valid(cd);
  return true;
}

/// The code of a `Relation`, or `undecided`.
template <Effort Level, class T>
TRANSECT_RULE Word<T> try_classify(const Segment<T>& ab, const Segment<T>& cd) {
  auto side = sides<Level>(ab, cd);
  Word<T> answer = general_relation(side);
  if constexpr (Level > Effort::quick) answer = relation(ab, cd, side);
  return (side.known & in_range<Level>(ab, cd)) ? answer : undecided;
}

/// Whether the quick level's arithmetic shows a `shared_end`, by the segments not being parallel.
template <class T>
TRANSECT_RULE bool is_plain_corner(const Segment<T>& ab, const Segment<T>& cd) {
  return share_an_end(ab, cd) & quick_cross(ab.start, ab.end, cd.start, cd.end).sign_known() &
         in_range<Effort::quick>(ab, cd);
}

template <class T>
TRANSECT_RARE Relation classify_exactly(Segment<T> ab, Segment<T> cd) {
  if (!valid(ab) || !valid(cd)) return Relation::invalid;
  return static_cast<Relation>(relation(widened(ab), widened(cd), sides<Effort::exact>(ab, cd)));
}

/// A relation is the same whichever level comes first.
template <Effort First = Effort::quick, class T>
TRANSECT_RULE Relation classify(const Segment<T>& ab, const Segment<T>& cd) {
  Word<T> answer = try_classify<First>(ab, cd);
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

/// For lines that meet at one point: lambda = a / turn and lambda - 1 = b / turn; mu = -c / turn
/// and mu - 1 = -d / turn, where turn is (B - A) x (D - C).
template <class T>
TRANSECT_RULE Meeting<T> meeting_of_lines(const Sides<T>& side, T turn, Word<T> how) {
  const T sign = turn < 0 ? -1 : 1;
  const T from_a = side.a * sign;
  const T from_b = side.b * sign;
  const T from_c = -side.c * sign;
  const T from_d = -side.d * sign;
  // Adding zero turns -0 into +0.
  const T lambda = settled(from_a / std::fabs(turn), from_b) + 0;
  return {lambda, settled(from_c / std::fabs(turn), from_d) + 0,
          how != code<T>(Relation::disjoint) ? lambda : undefined<T>,
          how | place(from_a, from_b) << 8 | place(from_c, from_d) << 16};
}

/// For parallel segments and points: measures along an axis on which they are not both points.
template <class T>
TRANSECT_RULE Meeting<T> meeting_on_one_line(const Segment<T>& ab, const Segment<T>& cd,
                                             Word<T> how) {
  CommonBox<T> box(ab, cd);
  const bool use_x = (ab.start.x != ab.end.x) | (cd.start.x != cd.end.x);
  const T a = use_x ? ab.start.x : ab.start.y;
  const T c = use_x ? cd.start.x : cd.start.y;
  const T ab_length = (use_x ? ab.end.x : ab.end.y) - a;
  const T cd_length = (use_x ? cd.end.x : cd.end.y) - c;
  const T low = use_x ? box.low.x : box.low.y;
  const T high = use_x ? box.high.x : box.high.y;
  const T first = ab_length < 0 ? high : low;
  const T last = ab_length < 0 ? low : high;
  const auto along = [how](T distance, T length) {
    const T t = distance / (length == 0 ? T{1} : length) + 0;
    return how != code<T>(Relation::disjoint) ? t : undefined<T>;
  };
  return {along(first - a, ab_length), along(first - c, cd_length), along(last - a, ab_length),
          how};
}

template <class T>
TRANSECT_RULE Meeting<T> meeting(const Segment<T>& ab, const Segment<T>& cd, const Sides<T>& side,
                                 T turn) {
  const Word<T> how = relation(ab, cd, side);
  Meeting<T> flat = meeting_on_one_line(ab, cd, how);
  Meeting<T> lines = meeting_of_lines(side, turn, how);
  const bool parallel = turn == 0;
  return {parallel ? flat.lambda : lines.lambda, parallel ? flat.mu : lines.mu,
          parallel ? flat.lambda_last : lines.lambda_last, parallel ? flat.codes : lines.codes};
}

template <Effort Level, class T>
TRANSECT_RULE Meeting<T> try_intersect(const Segment<T>& ab, const Segment<T>& cd) {
  auto area = estimate_sides<Level>(ab, cd);
  Sides<T> side = area.sides();
  const T turn = area.turn.value;
  const T size = std::fabs(turn);
  const bool accurate = area.turn.accurate_beside(size) &
                        ((size == 0) | (area.a.accurate_beside(greater(size, std::fabs(side.a))) &
                                        area.c.accurate_beside(greater(size, std::fabs(side.c)))));
  Meeting<T> answer = Level == Effort::quick ? meeting_of_lines(side, turn, general_relation(side))
                                             : meeting(ab, cd, side, turn);
  answer.codes = (side.known & accurate & in_range<Level>(ab, cd)) ? answer.codes : undecided;
  return answer;
}

template <class T>
TRANSECT_RARE Intersection<T> intersect_exactly(Segment<T> ab, Segment<T> cd) {
  if (!valid(ab) || !valid(cd)) {
    return {
        undefined<T>, undefined<T>, undefined<T>, Relation::invalid, Place::none, Place::none, {}};
  }
  Meeting<T> extended = try_intersect<Effort::extended>(ab, cd);
  if (extended.codes != undecided) return extended.template record<T>();
  Segment<double> p = widened(ab);
  Segment<double> q = widened(cd);
  Meeting<double> answer{0, 0, 0, undecided};
  if constexpr (sizeof(T) == 4) answer = try_intersect<Effort::compensated>(p, q);
  if (answer.codes == undecided) {
    answer = meeting(p, q, sides<Effort::exact>(p, q), exact_cross(p.start, p.end, q.start, q.end));
  }
  return answer.template record<T>();
}

template <class T>
TRANSECT_RULE Intersection<T> intersect(const Segment<T>& ab, const Segment<T>& cd) {
  Meeting<T> answer = try_intersect<Effort::quick>(ab, cd);
  if (answer.codes == undecided) answer = try_intersect<Effort::compensated>(ab, cd);
  return answer.codes == undecided ? intersect_exactly(ab, cd) : answer.template record<T>();
}

}  // namespace transect::rules
