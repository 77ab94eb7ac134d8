#pragma once

#include "transect/rules/contact.hpp"
#include "transect/rules/walk.hpp"

namespace transect::rules {

/// What stands for a hit's wall, or for `blocked`, if the ray is left to the exact level.
inline constexpr std::int32_t left_open = -2;

/// Valid rays to cast. All pointers are in the back end's memory.
template <class T>
struct RayBatch {
  SegmentColumns<T> rays;
  std::size_t size;
  const T* start;              ///< May be null.
  const std::int32_t* ignore;  ///< May be null.
  RayHit<T>* hits;             ///< Null if any hit will do.
  std::uint8_t* blocked;       ///< Written if `hits` is null.

  [[nodiscard]] TRANSECT_RULE bool is_left_open(std::size_t i) const {
    return hits != nullptr ? hits[i].wall == left_open : blocked[i] > 1;
  }
};

/// One ray of a batch on its way through a tree of walls, with up to a level of effort. Short of
/// the exact level, its walk is in float32.
template <class T, int Width, Effort Most = Effort::exact>
class Cast {
  using Time = std::conditional_t<Most == Effort::exact, T, float>;

 public:
  [[nodiscard]] TRANSECT_RULE Walk<T, Width, Time>& walk() { return walk_; }
  [[nodiscard]] TRANSECT_RULE const Segment<T>& ray() const { return ray_; }

  TRANSECT_RULE void begin(const RayBatch<T>& batch, std::size_t i, const Segment<T>& ray,
                           TraversalStack<Width>& stack) {
    ray_ = ray;
    walk_.begin({ray, batch.start != nullptr ? batch.start[i] : T{0}}, stack);
    ignored_ = batch.ignore != nullptr ? batch.ignore[i] : -1;
    wall_ = -1;
    nearest_ = {undefined<T>};
  }

  /// The wall to test for an item. It is the ignored one only if that has no duplicate.
  [[nodiscard]] TRANSECT_RULE std::int32_t wall_of(const Duplicates& duplicates,
                                                   std::uint32_t item) const {
    const auto lowest = static_cast<std::int32_t>(duplicates.member(item, 0));
    return lowest != ignored_ ? lowest : static_cast<std::int32_t>(duplicates.member(item, 1));
  }

  /// Takes the quick level's contact with a wall, and returns whether to go on.
  TRANSECT_RULE bool visit(const RayBatch<T>& batch, const Segment<T>* walls, std::int32_t number,
                           Contact<T> found) {
    if ((number == ignored_) | (number == wall_)) return true;
    if (found.t == undecided) found = hard_contact<Most>(ray_, walls[number], walk_.start());
    if (Most != Effort::exact && found.t == undecided) return give_up();
    if (found.t == Contact<T>::missed) return true;
    if (wall_ >= 0) {
      const int sign =
          order<Most>(ray_, walk_.start(), walls[number], found, walls[wall_], nearest_);
      if (sign == unordered) return give_up();
      if (sign > 0 || (sign == 0 && number > wall_)) return true;
    }
    wall_ = number;
    nearest_ = found;
    walk_.shorten(just_after(found.t));
    return batch.hits != nullptr;
  }

  TRANSECT_RULE void finish(const RayBatch<T>& batch, std::size_t i) const {
    if (batch.hits != nullptr) {
      batch.hits[i] = {nearest_.t, wall_, static_cast<WallSide>(nearest_.side), {}};
    } else {
      batch.blocked[i] =
          wall_ == left_open ? static_cast<std::uint8_t>(left_open) : (wall_ >= 0 ? 1 : 0);
    }
  }

  TRANSECT_RULE bool give_up() {
    wall_ = left_open;
    return false;
  }

 private:
  Segment<T> ray_;
  Contact<T> nearest_;
  std::int32_t wall_;
  std::int32_t ignored_;
  Walk<T, Width, Time> walk_;
};

/// Takes ray i all the way, and writes its answer.
template <Effort Most, class T, int Width>
TRANSECT_RULE void cast_alone(const Tree<T, Width>& tree, const RayBatch<T>& batch, std::size_t i,
                              const Segment<T>& ray) {
  Cast<T, Width, Most> cast;
  TraversalStack<Width> stack;
  cast.begin(batch, i, ray, stack);
  const auto visit = [&](std::uint32_t item) {
    const std::int32_t wall = cast.wall_of(tree.duplicates, item);
    return cast.visit(batch, tree.items, wall,
                      try_contact<Effort::quick>(ray, tree.items[wall], cast.walk().start()));
  };
  if (!walk_through(tree, ray, cast.walk(), visit)) cast.give_up();
  cast.finish(batch, i);
}

}  // namespace transect::rules
