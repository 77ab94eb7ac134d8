#pragma once

#include "transect/rules/contact.hpp"
#include "transect/rules/segment_probes.hpp"
#include "transect/rules/walk.hpp"

// What the visitors share that look for the first wall along a ray: `Cast` and `Sweep`. Their
// visit has two halves, `try_wall` and `take`, so that the CPU can run the first in vectors.
namespace transect::rules {

/// What stands for a hit's wall, or for `blocked`, if the ray is left to the exact level.
inline constexpr std::int32_t left_open = -2;

/// Valid rays. All pointers are in the back end's memory. `Hit` is a `RayHit` or a `SweepHit`.
template <class T, class Hit>
struct RayBatch {
  SegmentColumns<T> rays{};
  std::size_t size = 0;
  const T* start = nullptr;
  const std::int32_t* ignore = nullptr;
  Hit* hits = nullptr;              ///< Null if any hit will do.
  std::uint8_t* blocked = nullptr;  ///< Written if `hits` is null.
  double radius = 0;                ///< Of a sweep's discs, unless each has its own.
  const T* radii = nullptr;

  TRANSECT_RULE Segment<T> operator[](std::size_t i) const { return rays[i]; }
  [[nodiscard]] TRANSECT_RULE T start_of(std::size_t i) const {
    return start != nullptr ? start[i] : T{0};
  }
  [[nodiscard]] TRANSECT_RULE bool is_left_open(std::size_t i) const {
    return hits != nullptr ? hits[i].wall == left_open : blocked[i] > 1;
  }
};

template <class T, class Hit, class Found, class Probe, int Width>
class FirstHit {
 public:
  using Batch = RayBatch<T, Hit>;

  [[nodiscard]] TRANSECT_RULE Walk<Probe, Width>& walk() { return walk_; }
  [[nodiscard]] TRANSECT_RULE const Segment<T>& ray() const { return walk_.probe().segment(); }
  [[nodiscard]] TRANSECT_RULE T start() const { return walk_.probe().start(); }

  /// The wall to test for an item. It is the ignored one only if that has no duplicate.
  [[nodiscard]] TRANSECT_RULE std::int32_t wall_of(const Duplicates& duplicates,
                                                   std::uint32_t item) const {
    const auto lowest = static_cast<std::int32_t>(duplicates.member(item, 0));
    return lowest != ignored_ ? lowest : static_cast<std::int32_t>(duplicates.member(item, 1));
  }

  TRANSECT_RULE bool give_up() {
    wall_ = left_open;
    return false;
  }

 protected:
  TRANSECT_RULE void set_out(const Batch& batch, std::size_t i, const Probe& probe,
                             TraversalStack<Width>& stack) {
    walk_.begin(probe, stack);
    ignored_ = batch.ignore != nullptr ? batch.ignore[i] : -1;
    wall_ = -1;
    nearest_ = {undefined<T>};
  }

  [[nodiscard]] TRANSECT_RULE bool passes_over(std::int32_t wall) const {
    return (wall == ignored_) | (wall == wall_);
  }

  /// Keeps a hit that comes before all others so far, and returns whether to go on.
  TRANSECT_RULE bool keep(const Batch& batch, std::int32_t wall, const Found& contact) {
    wall_ = wall;
    nearest_ = contact;
    walk_.shorten(just_after(contact.t));
    return batch.hits != nullptr;
  }

  [[nodiscard]] TRANSECT_RULE std::uint8_t blocked() const {
    return wall_ == left_open ? static_cast<std::uint8_t>(left_open) : (wall_ >= 0 ? 1 : 0);
  }

  Found nearest_;
  std::int32_t wall_;

 private:
  std::int32_t ignored_;
  Walk<Probe, Width> walk_;
};

template <class Visitor>
concept TriesWalls = requires { &Visitor::try_wall; };

}  // namespace transect::rules
