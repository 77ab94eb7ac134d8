#pragma once

#include "transect/rules/clip.hpp"
#include "transect/rules/fraction.hpp"
#include "transect/rules/pair.hpp"

// Where a ray first meets one wall, and which of two walls it meets first. All input is valid.
namespace transect::rules {

using WallSide = transect::Side;

/// All of one width, for vector code.
template <class T>
struct Contact {
  static constexpr T missed = 2;

  T t;  ///< Within the tolerance for parameters, relative to itself; `missed`; or `undecided`.
  Word<T> side = 0;     ///< The code of a `WallSide`.
  Word<T> on_wall = 0;  ///< If it has a side, the code of `Place::start`, `inside` or `end`.
};

/// A bound that the truth behind a contact's t does not pass, nor the t of an earlier contact.
template <class T>
TRANSECT_RULE T just_after(T t) {
  constexpr T tolerance = sizeof(T) == 4 ? 1e-5 : 1e-12;
  return t * (1 + 4 * tolerance) + smallest_normal<T>;
}

/// For segments that straddle each other and do not lie on one line.
template <class T>
TRANSECT_RULE Contact<T> crossing_contact(const Sides<T>& side) {
  Word<T> on_wall = side.c == 0 ? code<T>(Place::start) : code<T>(Place::inside);
  on_wall = side.d == 0 ? code<T>(Place::end) : on_wall;
  return {passing(side.a, side.b),
          side.a > side.b ? code<T>(WallSide::left) : code<T>(WallSide::right), on_wall};
}

template <Effort Level, class T>
TRANSECT_RULE Contact<T> try_contact(const Segment<T>& ray, const Segment<T>& wall, T start) {
  auto area = estimate_sides<Level>(ray, wall);
  Sides<T> side = area.sides();
  const T size = std::fabs(side.a) + std::fabs(side.b);
  const bool accurate = (size != 0) & area.a.accurate_beside(side.a) & area.b.accurate_beside(size);
  Contact<T> contact = crossing_contact(side);
  const bool counts = accurate & ((start == 0) | (just_after(start) < contact.t));
  const bool apart = !straddle_each_other(side);
  const bool misses = apart | (accurate & (just_after(contact.t) < start));
  T t = counts ? contact.t : T{undecided};
  t = misses ? Contact<T>::missed : t;
  return {side.known ? t : T{undecided}, contact.side, contact.on_wall};
}

/// The parameter of the nearer or the farther end of a wall that lies on a ray's line.
TRANSECT_RARE Fraction end_along(const Segment<double>& ray, const Segment<double>& wall,
                                 bool nearer) {
  const bool use_x = ray.start.x != ray.end.x;
  const bool same_way = use_x ? (ray.start.x < ray.end.x) == (wall.start.x < wall.end.x)
                              : (ray.start.y < ray.end.y) == (wall.start.y < wall.end.y);
  const Point<double> across{use_x ? 0.0 : 1.0, use_x ? 1.0 : 0.0};
  return {ray, same_way == nearer ? wall.start : wall.end, {{0, 0}, across}};
}

/// The parameter of a contact with a ray that is not a point.
TRANSECT_RARE Fraction exact_time(const Segment<double>& ray, const Segment<double>& wall,
                                  bool crosses, double start) {
  if (crosses) return {ray, wall.start, {wall.start, wall.end}};
  const Fraction entry = end_along(ray, wall, true);
  return compare(entry, Fraction(start)) > 0 ? entry : Fraction(start);
}

TRANSECT_RARE Contact<double> contact_exactly(Segment<double> ray, Segment<double> wall,
                                              double start) {
  constexpr double missed = Contact<double>::missed;
  Sides<double> side = sides<Effort::exact>(ray, wall);
  const Word<double> how = relation(ray, wall, side);
  if (how == code<double>(Relation::disjoint)) return {missed};
  if (ray.start == ray.end) return {start == 0 ? 0 : missed};

  const bool along = side.a == 0 && side.b == 0;
  Contact<double> contact =
      along ? Contact<double>{meeting_on_one_line(ray, wall, how).lambda} : crossing_contact(side);
  if (start == 0) return contact;
  const Fraction last = along ? end_along(ray, wall, false) : exact_time(ray, wall, true, start);
  contact.t = compare(last, Fraction(start)) < 0 ? missed : greater(contact.t, start);
  return contact;
}

/// The first point of a ray with t >= start that is on a wall, if the quick level cannot tell.
template <Effort Most, class T>
TRANSECT_RULE Contact<T> hard_contact(Segment<T> ray, Segment<T> wall, T start) {
  Contact<T> answer = try_contact<Effort::compensated>(ray, wall, start);
  if (Most != Effort::exact || answer.t != undecided) return answer;
  Contact<double> wide = contact_exactly(widened(ray), widened(wall), start);
  return {static_cast<T>(wide.t), static_cast<Word<T>>(wide.side),
          static_cast<Word<T>>(wide.on_wall)};
}

TRANSECT_RARE int order_exactly(Segment<double> ray, double start, Segment<double> p,
                                bool crosses_p, Segment<double> q, bool crosses_q) {
  if (ray.start == ray.end) return 0;
  return compare(exact_time(ray, p, crosses_p, start), exact_time(ray, q, crosses_q, start));
}

inline constexpr int unordered = 2;

/// Whether a contact comes before (-1), at (0) or after (1) the ray's crossing of another wall's
/// line, given the sides of that line on which its own wall's ends lie; or `unordered`.
template <class T>
TRANSECT_RULE int order_by_sides(Word<T> on_wall, T start_side, T end_side, Word<T> comes_from) {
  const T one = on_wall == code<T>(Place::end) ? end_side : start_side;
  const T other = on_wall == code<T>(Place::start) ? start_side : end_side;
  if ((lesser(one, other) < 0) & (greater(one, other) > 0)) return unordered;
  return (static_cast<int>(one + other < 0) - static_cast<int>(one + other > 0)) *
         static_cast<int>(comes_from);
}

template <Effort Most, class T>
TRANSECT_RULE int close_order(Segment<T> ray, T start, Segment<T> p, Contact<T> at_p, Segment<T> q,
                              Contact<T> at_q) {
  if (at_p.side != 0 && at_q.side != 0) {
    // Orientations are enough unless the walls cross, and so at any corner.
    Sides<T> side = sides<Effort::compensated>(p, q);
    const int of_p = order_by_sides(at_p.on_wall, side.a, side.b, at_q.side);
    const int of_q = order_by_sides(at_q.on_wall, side.c, side.d, at_p.side);
    if (side.known && of_p != unordered) return of_p;
    if (side.known && of_q != unordered) return -of_q;
  }
  if (Most != Effort::exact) return unordered;
  return order_exactly(widened(ray), start, widened(p), at_p.side != 0, widened(q), at_q.side != 0);
}

/// The exact sign of the difference between the parameters of a ray's contacts with walls p and q.
/// Short of the exact level, it may be `unordered`.
template <Effort Most, class T>
TRANSECT_RULE int order(const Segment<T>& ray, T start, const Segment<T>& p, const Contact<T>& at_p,
                        const Segment<T>& q, const Contact<T>& at_q) {
  if (just_after(at_p.t) < at_q.t) return -1;
  if (just_after(at_q.t) < at_p.t) return 1;
  // A border between two polygons, or a wall with two faces.
  if ((p.start == q.end) & (p.end == q.start)) return 0;
  return close_order<Most>(ray, start, p, at_p, q, at_q);
}

}  // namespace transect::rules
