#pragma once

#include "transect/rules/first_hit.hpp"

namespace transect::rules {

/// One ray of a batch on its way through a tree of walls, with up to a level of effort. Short of
/// the exact level, its walk is in float32.
template <class T, int Width, Effort Most>
class Cast
    : public FirstHit<T, RayHit<T>, Contact<T>,
                      SegmentProbe<T, std::conditional_t<Most == Effort::exact, T, float>>, Width> {
 public:
  using Detail = Word<T>;  ///< What a contact has two of, after its t.
  using Batch = RayBatch<T, RayHit<T>>;

  [[nodiscard]] static TRANSECT_RULE double radius() { return 0; }

  TRANSECT_RULE void begin(const Batch& batch, std::size_t i, const Segment<T>& ray,
                           TraversalStack<Width>& stack) {
    this->set_out(batch, i, {ray, batch.start_of(i)}, stack);
    items_ = 0;
    if (is_coarse && !fits_float32(ray)) {
      items_ = most_coarse_items;
      this->give_up();
    }
  }

  /// Branch-free, and may be `undecided`.
  static TRANSECT_RULE Contact<T> try_wall(const Segment<T>& ray, const Segment<T>& wall, T start,
                                           double /*radius*/) {
    Contact<T> contact = try_contact<Effort::quick>(ray, wall, start);
    // The quick level decides only contacts that are inside the wall.
    return {contact.t, contact.side, code<T>(Place::inside)};
  }

  /// Takes what `try_wall` found, and returns whether to go on.
  TRANSECT_RULE bool take(const Batch& batch, const Segment<T>* walls, std::int32_t number,
                          Contact<T> found) {
    if (this->passes_over(number)) return true;
    if (found.t == undecided) found = hard_contact<Most>(this->ray(), walls[number], this->start());
    if (Most != Effort::exact && found.t == undecided) return this->give_up();
    if (found.t == Contact<T>::missed) return true;
    if (const std::int32_t rival = this->wall_; rival >= 0) {
      const int sign = order<Most>(this->ray(), this->start(), walls[number], found, walls[rival],
                                   this->nearest_);
      if (sign == unordered) return this->give_up();
      if (sign > 0 || (sign == 0 && number > rival)) return true;
    }
    return this->keep(batch, number, found);
  }

  TRANSECT_RULE bool visit(const Batch& batch, const Tree<T, Width>& tree, std::uint32_t item) {
    if (is_coarse && ++items_ > most_coarse_items) return this->give_up();
    const std::int32_t wall = this->wall_of(tree.duplicates, item);
    return take(batch, tree.items, wall,
                try_wall(this->ray(), tree.items[wall], this->start(), radius()));
  }

  TRANSECT_RULE void finish(const Batch& batch, const Segment<T>* /*walls*/, std::size_t i) const {
    if (batch.hits != nullptr) {
      const Contact<T>& contact = this->nearest_;
      batch.hits[i] = {contact.t, this->wall_, static_cast<WallSide>(contact.side), {}};
    } else {
      batch.blocked[i] = this->blocked();
    }
  }

 private:
  static constexpr bool is_coarse = Most != Effort::exact && sizeof(T) == 8;

  std::uint32_t items_;
};

}  // namespace transect::rules
