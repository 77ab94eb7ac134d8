#pragma once

#include "transect/rules/contact.hpp"
#include "transect/rules/walk.hpp"

namespace transect::rules {

/// Valid rays to cast. All pointers are in the back end's memory.
template <class T>
struct RayBatch {
  SegmentColumns<T> rays;
  std::size_t size;
  const T* start;              ///< May be null.
  const std::int32_t* ignore;  ///< May be null.
  RayHit<T>* hits;             ///< Null if any hit will do.
  std::uint8_t* blocked;       ///< Written if `hits` is null.
};

/// One ray of a batch on its way through a tree of walls.
template <class T, int Width>
class Cast {
 public:
  [[nodiscard]] TRANSECT_RULE Walk<T, Width>& walk() { return walk_; }

  TRANSECT_RULE void begin(const RayBatch<T>& batch, std::size_t i, const Segment<T>& ray) {
    walk_.begin({ray, batch.start != nullptr ? batch.start[i] : T{0}});
    ignored_ = batch.ignore != nullptr ? batch.ignore[i] : -1;
    wall_ = -1;
    nearest_ = {undefined<T>};
  }

  /// Tests an item, and returns whether to go on.
  TRANSECT_RULE bool visit(const RayBatch<T>& batch, const Tree<T, Width>& tree,
                           std::uint32_t item) {
    auto number = static_cast<std::int32_t>(tree.twins.member(item, 0));
    if (number == ignored_) {
      if (tree.twins.count(item) == 1) return true;
      number = static_cast<std::int32_t>(tree.twins.member(item, 1));
    }
    const Probe<T>& probe = walk_.probe();
    Segment<T> wall = tree.items[number];
    Contact<T> found = contact(probe.segment, wall, probe.start);
    if (found.t == Contact<T>::missed) return true;
    if (wall_ >= 0) {
      const int sign = order(probe.segment, probe.start, wall, found, tree.items[wall_], nearest_);
      if (sign > 0 || (sign == 0 && number > wall_)) return true;
    }
    wall_ = number;
    nearest_ = found;
    walk_.shorten(just_after(found.t));
    return batch.hits != nullptr;
  }

  TRANSECT_RULE void finish(const RayBatch<T>& batch, std::size_t i) const {
    if (batch.hits != nullptr) {
      batch.hits[i] = {nearest_.t, wall_, nearest_.side, {}};
    } else {
      batch.blocked[i] = wall_ >= 0 ? 1 : 0;
    }
  }

 private:
  Contact<T> nearest_;
  std::int32_t wall_;
  std::int32_t ignored_;
  Walk<T, Width> walk_;
};

}  // namespace transect::rules
