#pragma once

#include <cstddef>
#include <cstring>

#include "transect/isobands.hpp"
#include "transect/isolines.hpp"
#include "transect/matches.hpp"
#include "transect/stack.hpp"
#include "transect/trace.hpp"

namespace transect::bench {

template <class First, class Second>
bool same_bytes(const First& a, const Second& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(a[0])) == 0);
}

template <class Record>
bool same_bytes(const MatchesWith<Record>& a, const MatchesWith<Record>& b) {
  return same_bytes(a.pairs, b.pairs) && same_bytes(a.records, b.records) && a.next == b.next;
}

inline bool same_bytes(const Lines& a, const Lines& b) {
  return same_bytes(a.coords, b.coords) && same_bytes(a.offsets, b.offsets) &&
         same_bytes(a.level, b.level);
}

inline bool same_bytes(const Polygons& a, const Polygons& b) {
  return same_bytes(a.coords, b.coords) && same_bytes(a.ring_offsets, b.ring_offsets) &&
         same_bytes(a.polygon_offsets, b.polygon_offsets);
}

inline bool same_bytes(const Bands& a, const Bands& b) {
  return same_bytes(static_cast<const Polygons&>(a), static_cast<const Polygons&>(b)) &&
         same_bytes(a.low, b.low) && same_bytes(a.high, b.high);
}

template <template <Memory> class Shapes>
bool same_bytes(const Stacked<Shapes, Memory::host>& a, const Stacked<Shapes, Memory::host>& b) {
  return same_bytes(static_cast<const Shapes<Memory::host>&>(a),
                    static_cast<const Shapes<Memory::host>&>(b)) &&
         same_bytes(a.raster_offsets, b.raster_offsets);
}

inline bool same_bytes(const Region& a, const Region& b) {
  return same_bytes(static_cast<const Polygons&>(a), static_cast<const Polygons&>(b)) &&
         same_bytes(a.tile, b.tile);
}

}  // namespace transect::bench
