#pragma once

#include "transect/rules/disc_contact.hpp"
#include "transect/rules/first_hit.hpp"

namespace transect::rules {

/// One disc of a batch on its way through a tree of walls. Its members are as those of `Cast`.
template <class T, int Width, Effort Most>
class Sweep : public FirstHit<T, SweepHit<T>, DiscProbe<T>, Width> {
 public:
  using Batch = RayBatch<T, SweepHit<T>>;
  static constexpr bool is_coarse = false;

  [[nodiscard]] TRANSECT_RULE double radius() const { return radius_; }

  TRANSECT_RULE void begin(const Batch& batch, std::size_t i, const Segment<T>& ray,
                           TraversalStack<Width>& stack) {
    // No two valid points are farther apart than this.
    radius_ = lesser(batch.radii != nullptr ? double{batch.radii[i]} : batch.radius, 0x1p202);
    this->set_out(batch, i, {ray, batch.start_of(i), radius_}, stack);
  }

  static TRANSECT_RULE Contact<T> try_wall(const Segment<T>& ray, const Segment<T>& wall, T start,
                                           double radius) {
    DiscAndWall pair(widened(ray), widened(wall), radius);
    return {static_cast<T>(pair.try_time(start + 0))};
  }

  TRANSECT_RULE bool visit(const Batch& batch, const Segment<T>* walls, std::int32_t number,
                           Contact<T> found) {
    if (this->passes_over(number)) return true;
    if (found.t == undecided) {
      if (Most != Effort::exact) return this->give_up();
      found.t = static_cast<T>(
          disc_time_exactly(widened(this->ray()), widened(walls[number]), this->start(), radius_));
    }
    const T best = this->nearest_.t;
    const bool loses = (found.t == Contact<T>::missed) | (found.t > best) |
                       ((found.t == best) & (number > this->wall_));
    return loses || this->keep(batch, number, found);
  }

  TRANSECT_RULE void finish(const Batch& batch, const Segment<T>* walls, std::size_t i) const {
    if (batch.hits == nullptr) {
      batch.blocked[i] = this->blocked();
      return;
    }
    SweepHit<T> hit{this->nearest_.t, {undefined<T>, undefined<T>}, this->wall_, {}};
    if (hit.wall >= 0) {
      const Point<double> normal =
          DiscAndWall(widened(this->ray()), widened(walls[hit.wall]), radius_)
              .normal(this->start(), hit.t == this->start());
      hit.normal = {static_cast<T>(normal.x), static_cast<T>(normal.y)};
    }
    batch.hits[i] = hit;
  }

 private:
  double radius_;
};

}  // namespace transect::rules
