#pragma once

#include "runtime/workers.hpp"

namespace transect::polygon {

/// `Workers::for_ranges`, for steps that also serve one polygon on one thread, without workers.
template <class Body>
void share_out(const Workers* workers, std::size_t size, std::size_t grain, const Body& body) {
  if (workers == nullptr || size <= grain) return body(0, size);
  workers->for_ranges(size, grain, body);
}

}  // namespace transect::polygon
