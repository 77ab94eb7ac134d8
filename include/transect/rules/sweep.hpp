#pragma once

#include "transect/rules/disc_contact.hpp"
#include "transect/rules/first_hit.hpp"

namespace transect::rules {

/// One disc of a batch on its way through a tree of walls. Its members are as those of `Cast`.
template <class T, int Width, Effort Most>
class Sweep : public FirstHit<T, SweepHit<T>, DiscContact<T>, DiscProbe<T>, Width> {
 public:
  using Detail = T;
  using Batch = RayBatch<T, SweepHit<T>>;

  [[nodiscard]] TRANSECT_RULE double radius() const { return radius_; }

  TRANSECT_RULE void begin(const Batch& batch, std::size_t i, const Segment<T>& ray,
                           TraversalStack<Width>& stack) {
    radius_ =
        lesser(batch.radii != nullptr ? double{batch.radii[i]} : batch.radius, +longest_distance);
    this->set_out(batch, i, {ray, batch.start_of(i), radius_}, stack);
  }

  static TRANSECT_RULE DiscContact<T> try_wall(const Segment<T>& ray, const Segment<T>& wall,
                                               T start, double radius) {
    DiscAndWall pair(widened(ray), widened(wall), radius);
    return in_precision(pair.try_contact(start + 0));
  }

  TRANSECT_RULE bool take(const Batch& batch, const Segment<T>* walls, std::int32_t number,
                          DiscContact<T> found) {
    if (this->passes_over(number)) return true;
    if (found.t == undecided) {
      if (Most != Effort::exact) return this->give_up();
      found = in_precision(disc_contact_exactly(widened(this->ray()), widened(walls[number]),
                                                this->start(), radius_));
    }
    const T best = this->nearest_.t;
    const bool loses = (found.t == Contact<T>::missed) | (found.t > best) |
                       ((found.t == best) & (number > this->wall_));
    return loses || this->keep(batch, number, found);
  }

  TRANSECT_RULE bool visit(const Batch& batch, const Tree<T, Width>& tree, std::uint32_t item) {
    const std::int32_t wall = this->wall_of(tree.duplicates, item);
    return take(batch, tree.items, wall,
                try_wall(this->ray(), tree.items[wall], this->start(), radius()));
  }

  TRANSECT_RULE void finish(const Batch& batch, const Segment<T>* /*walls*/, std::size_t i) const {
    if (batch.hits != nullptr) {
      const auto [t, x, y] = this->nearest_;
      const bool hit = this->wall_ >= 0;
      batch.hits[i] = {t, {hit ? x : undefined<T>, hit ? y : undefined<T>}, this->wall_, {}};
    } else {
      batch.blocked[i] = this->blocked();
    }
  }

 private:
  static TRANSECT_RULE DiscContact<T> in_precision(DiscContact<double> wide) {
    return {static_cast<T>(wide.t), static_cast<T>(wide.normal_x), static_cast<T>(wide.normal_y)};
  }

  double radius_;
};

}  // namespace transect::rules
