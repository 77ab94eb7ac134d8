#pragma once

#include "transect/rules/contact.hpp"
#include "transect/rules/distance.hpp"

// Where a disc that moves along a ray first touches one wall: where its centre enters the capsule
// about the wall. All input is valid, and both precisions work in float64.
namespace transect::rules {

template <class T>
struct DiscContact {
  T t;  ///< Or `Contact::missed`, or `undecided`.
  T normal_x = 0;
  T normal_y = 0;
};

/// The ray's and the wall's vectors, from the ray's start. The wall is turned to run with the ray.
class DiscAndWall {
  using Vector = Point<double>;

 public:
  TRANSECT_RULE DiscAndWall(const Segment<double>& ray, const Segment<double>& wall, double radius)
      : ray_(ray), step_(between(ray.start, ray.end)), radius_(radius) {
    Vector given = between(wall.start, wall.end);
    const double run = dot(step_, given);
    const bool turned = (run != 0 ? run : cross(step_, given)) < 0;
    wall_ = {{turned ? wall.end.x : wall.start.x, turned ? wall.end.y : wall.start.y},
             {turned ? wall.start.x : wall.end.x, turned ? wall.start.y : wall.end.y}};
    along_ = between(wall_.start, wall_.end);
    first_ = between(ray.start, wall_.start);
    last_ = between(ray.start, wall_.end);
    step_length_ = std::sqrt(dot(step_, step_));
    wall_length_ = std::sqrt(dot(along_, along_));
  }

  /// Branch-free.
  [[nodiscard]] TRANSECT_RULE DiscContact<double> try_contact(double start) const {
    // Lengths are within about 16u of this sum, and of the way travelled.
    const double doubt = 0x1p-44 * (size(first_) + size(last_) + radius_);
    Place at_start = place_at(start, doubt);
    Place at_end = place_at(1, doubt);
    Place by_first = passing(first_, start, doubt);
    Place by_last = passing(last_, start, doubt);
    // Where a side is in doubt and the two do cross, one of the four is not clear.
    const bool crosses = (at_start.side * at_end.side < 0) & (by_first.side * by_last.side < 0);
    const bool hits = crosses | at_end.touches | by_first.touches | by_last.touches;
    const bool misses = at_end.is_clear & by_first.is_clear & by_last.is_clear;

    Offset<double> along(wall_.start, wall_.end);
    Estimate<double> speed = compensated_cross({ray_.start, ray_.end}, along);
    Estimate<double> height = compensated_cross({ray_.start, wall_.start}, along);
    Areas areas{speed.value, height.value, cross(step_, first_), cross(step_, last_)};
    const auto is_sure = [&](double aside, Vector corner) {
      return std::fabs(past_face(areas, aside)) >
             0x1p-49 * (std::fabs(step_.x * corner.y) + std::fabs(step_.y * corner.x));
    };
    const bool accurate = speed.accurate_beside(speed.value) &
                          height.accurate_beside(height.value) & is_sure(areas.first, first_) &
                          is_sure(areas.last, last_);
    Entry later = entry(areas, start);
    double t = misses ? Contact<double>::missed : double{undecided};
    t = hits ? (accurate ? later.t : double{undecided}) : t;
    t = at_start.is_clear ? t : double{undecided};
    t = at_start.touches & (at_start.side != 0) ? start : t;
    Vector away = away_at(start, at_start.side);
    return contact(t, {at_start.touches ? away.x : later.towards.x,
                       at_start.touches ? away.y : later.towards.y});
  }

  [[nodiscard]] TRANSECT_RULE DiscContact<double> exact_contact(double start) const {
    const double speed = exact_cross(ray_.start, ray_.end, wall_.start, wall_.end);
    const double height = exact_cross(ray_.start, wall_.start, wall_.start, wall_.end);
    if (within_distance_at(wall_, ray_, start, radius_)) {
      const double side = height - start * speed;
      // A centre on the wall is sent against the ray.
      return contact(start, away_at(start, (side != 0 ? side : speed) < 0 ? -1 : 1));
    }
    if (!ends_within(ray_, wall_, radius_, start) &&
        contact_exactly(ray_, wall_, start).t == Contact<double>::missed) {
      return {Contact<double>::missed};
    }
    const Entry found =
        entry({speed, height, exact_cross(ray_.start, ray_.end, ray_.start, wall_.start),
               exact_cross(ray_.start, ray_.end, ray_.start, wall_.end)},
              start);
    return contact(found.t, found.towards);
  }

 private:
  /// A point beside a segment. Each answer is given only if it is sure.
  struct Place {
    bool touches;
    bool is_clear;
    double side;  ///< 0 if in doubt.
  };

  /// Cross products. The first two are within 2^-46; the others tell the corners from the face.
  struct Areas {
    double speed;   ///< step x along
    double height;  ///< first x along
    double first;   ///< step x first
    double last;    ///< step x last
  };

  struct Entry {
    double t;
    Vector towards;  ///< The centre, from the wall; of any length.
  };

  static TRANSECT_RULE Vector between(Vector p, Vector q) { return {q.x - p.x, q.y - p.y}; }
  static TRANSECT_RULE double dot(Vector u, Vector v) { return u.x * v.x + u.y * v.y; }
  static TRANSECT_RULE double cross(Vector u, Vector v) { return u.x * v.y - u.y * v.x; }
  static TRANSECT_RULE double size(Vector u) { return std::fabs(u.x) + std::fabs(u.y); }
  static TRANSECT_RULE double side_of(double area, double doubt) {
    return std::fabs(area) > doubt / 16 ? std::copysign(1.0, area) : 0;
  }

  /// The centre at a parameter, beside the wall.
  [[nodiscard]] TRANSECT_RULE Place place_at(double t, double doubt) const {
    doubt += 0x1p-44 * t * step_length_;
    Vector from_first{t * step_.x - first_.x, t * step_.y - first_.y};
    Vector from_last{t * step_.x - last_.x, t * step_.y - last_.y};
    const double area = cross(along_, from_first);
    const bool is_beside = (dot(along_, from_first) > 0) & (dot(along_, from_last) < 0);
    const double to_end = lesser(dot(from_first, from_first), dot(from_last, from_last));
    const double inner = greater(radius_ - doubt, 0.0);
    const double outer = radius_ + doubt;
    return {static_cast<bool>((to_end < inner * inner) |
                              (is_beside & (std::fabs(area) < inner * wall_length_))),
            static_cast<bool>((to_end > outer * outer) &
                              (!is_beside | (std::fabs(area) > outer * wall_length_))),
            side_of(area, doubt * wall_length_)};
  }

  /// A corner of the wall, beside the ray. Where it is beyond an end, `place_at` decides.
  [[nodiscard]] TRANSECT_RULE Place passing(Vector corner, double start, double doubt) const {
    const double area = cross(step_, corner);
    const double ahead = dot(step_, corner);
    const bool is_beside = (ahead > start * dot(step_, step_)) & (ahead < dot(step_, step_));
    return {static_cast<bool>(is_beside & (std::fabs(area) < (radius_ - doubt) * step_length_)),
            static_cast<bool>(!is_beside | (std::fabs(area) > (radius_ + doubt) * step_length_)),
            side_of(area, doubt * step_length_)};
  }

  /// How far the capsule's face at a corner lies to the side of the ray that the wall runs towards,
  /// times the ray's length.
  [[nodiscard]] TRANSECT_RULE double past_face(const Areas& areas, double aside) const {
    return (areas.speed < 0 ? -aside : aside) +
           radius_ * dot(step_, along_) / greater(wall_length_, 0x1p-500);
  }

  /// For a disc that hits after its start. The result is true of a wall and a radius that are
  /// within a few roundings of the real ones.
  [[nodiscard]] TRANSECT_RULE Entry entry(Areas areas, double start) const {
    const double speed = areas.speed;
    const double sign = speed < 0 ? -1 : 1;
    const double width = radius_ * step_length_;
    // Where the face ends, a corner is the safer choice, since it is met at any slant.
    const double margin = 0x1p-42 * width;
    const bool at_first = (speed == 0) | (past_face(areas, areas.first) >= -margin);
    const bool at_corner = at_first | (past_face(areas, areas.last) <= margin);

    Vector corner{at_first ? first_.x : last_.x, at_first ? first_.y : last_.y};
    const double aside = at_first ? areas.first : areas.last;
    const double chord = std::sqrt(greater((width - aside) * (width + aside), 0.0));
    const double way =
        at_corner ? dot(step_, corner) - chord : sign * areas.height - radius_ * wall_length_;
    const double t = way / (at_corner ? dot(step_, step_) : sign * speed);
    // A disc without a radius meets a corner head on.
    const double turn = radius_ > 0 ? aside : 0;
    return {clamped(t, start, 1.0),
            {at_corner ? turn * step_.y - chord * step_.x : -sign * along_.y,
             at_corner ? -turn * step_.x - chord * step_.y : sign * along_.x}};
  }

  /// From the wall's nearest point to the centre, which is to the left of it for a side of 1.
  [[nodiscard]] TRANSECT_RULE Vector away_at(double t, double side) const {
    Vector from_first{t * step_.x - first_.x, t * step_.y - first_.y};
    Vector from_last{t * step_.x - last_.x, t * step_.y - last_.y};
    const bool before = dot(along_, from_first) <= 0;
    const bool after = dot(along_, from_last) >= 0;
    return {before ? from_first.x : (after ? from_last.x : -side * along_.y),
            before ? from_first.y : (after ? from_last.y : side * along_.x)};
  }

  /// In place of no direction the normal is against the ray, or along x for a disc that stays.
  [[nodiscard]] TRANSECT_RULE DiscContact<double> contact(double t, Vector given) const {
    const bool is_none = size(given) < 0x1p-1000;
    const double x = is_none ? (size(step_) == 0 ? 1 : -step_.x) : given.x;
    const double y = is_none ? -step_.y : given.y;
    const double scale = 1 / size({x, y});
    Vector scaled{x * scale, y * scale};
    const double length = std::sqrt(dot(scaled, scaled));
    return {t, scaled.x / length + 0, scaled.y / length + 0};
  }

  Segment<double> ray_;
  Segment<double> wall_;
  Vector step_;
  Vector along_;
  Vector first_;
  Vector last_;
  double step_length_;
  double wall_length_;
  double radius_;
};

TRANSECT_RARE DiscContact<double> disc_contact_exactly(Segment<double> ray, Segment<double> wall,
                                                       double start, double radius) {
  return DiscAndWall(ray, wall, radius).exact_contact(start);
}

}  // namespace transect::rules
