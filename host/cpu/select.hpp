#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace transect::cpu {

/// `select` tests this many items at a time.
inline constexpr std::size_t select_width = 64;

/// A bit for each i below `select_width`, set where `test(i)` holds. The test is vectorised.
template <class Test>
std::uint64_t bits_where(const Test& test) {
  alignas(64) std::uint8_t flags[select_width];
#pragma GCC unroll 1
  for (std::size_t i = 0; i < select_width; ++i) flags[i] = test(i) ? 0xff : 0;
  std::uint64_t bits = 0;
#ifdef __SSE2__
  for (std::size_t i = 0; i < select_width; i += 16) {
    const __m128i some = _mm_load_si128(reinterpret_cast<const __m128i*>(flags + i));
    bits |= static_cast<std::uint64_t>(_mm_movemask_epi8(some)) << i;
  }
#else
  for (std::size_t i = 0; i < select_width; i += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, flags + i, sizeof word);
    bits |= ((word & 0x0101010101010101U) * 0x0102040810204080U) >> 56 << i;
  }
#endif
  return bits;
}

/// Lists the i below `count` for which `test(i)` holds, and returns how many there are. The test is
/// vectorised, so it must be safe to call up to the next multiple of `select_width`.
/// `passes_over(first)` is asked before each `select_width` items, and may skip them.
template <class Test, class Skip = bool (*)(std::size_t)>
std::size_t select(
    std::size_t count, const Test& test, std::uint32_t* chosen,
    const Skip& passes_over = [](std::size_t) { return false; }) {
  static_assert(std::endian::native == std::endian::little);
  std::size_t total = 0;
  for (std::size_t first = 0; first < count; first += select_width) {
    if (passes_over(first)) continue;
    alignas(64) std::uint8_t flags[select_width];
#pragma GCC unroll 1
    for (std::size_t i = 0; i < select_width; ++i) flags[i] = test(first + i) ? 1 : 0;
    std::uint64_t words[select_width / 8];
    std::memcpy(words, flags, sizeof flags);
    std::uint64_t any = 0;
    for (const std::uint64_t word : words) any |= word;
    if (any == 0) continue;

    // The product moves the low bit of each byte into the top byte.
    std::uint64_t bits = 0;
    for (std::size_t w = 0; w < 8; ++w) bits |= (words[w] * 0x0102040810204080U) >> 56 << 8 * w;
    if (count - first < select_width) bits &= (std::uint64_t{1} << (count - first)) - 1;
    // Four at a time, writing up to three too many, leaves fewer loop exits to mispredict.
    std::uint32_t* out = chosen + total;
    total += std::popcount(bits);
    for (; bits != 0; out += 4) {
      for (int k = 0; k < 4; ++k, bits &= bits - 1) out[k] = first + std::countr_zero(bits);
    }
  }
  return total;
}

/// The room that `select` needs for its list.
constexpr std::size_t select_room(std::size_t count) { return count + 3; }

}  // namespace transect::cpu
