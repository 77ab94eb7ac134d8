#pragma once

#include "transect/rules/arithmetic.hpp"

namespace transect::cpu {

/// Picks lanes of two vectors, those of `b` being numbered after those of `a`.
template <int... Lanes, class Vector>
Vector shuffled(Vector a, Vector b) {
#ifdef __clang__
  return __builtin_shufflevector(a, b, Lanes...);
#else
  using Choice [[gnu::vector_size(sizeof(Vector))]] = rules::Word<decltype(+a[0])>;
  return __builtin_shuffle(a, b, Choice{Lanes...});
#endif
}

}  // namespace transect::cpu
