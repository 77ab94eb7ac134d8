#pragma once

#include <cstdint>

#include "transect/rules/geometry.hpp"

// How scans and reductions add, in any executor.
namespace transect {

/// A sum of 32 bits stays at its greatest value, so that a total past a limit is seen to be.
struct AddCounts {
  TRANSECT_RULE std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const {
    return a + b < a ? ~std::uint32_t{0} : a + b;
  }
  TRANSECT_RULE std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const { return a + b; }
};

struct AddTotals {
  template <class Total>
  TRANSECT_RULE Total operator()(Total a, const Total& b) const {
    a.add(b);
    return a;
  }
};

}  // namespace transect
