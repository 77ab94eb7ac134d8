#include "kernels/contours/bit_grid.hpp"
#include "kernels/primitives/numbering.hpp"

namespace transect::TRANSECT_EXECUTOR {

CountedFlags count_flags(Executor& executor, BitGrid grid, Scratch<std::uint64_t> flags) {
  const std::uint64_t* bits = flags.data();
  Scratch<std::uint32_t> before = number<std::uint32_t>(
      executor, grid.words(), [=] TRANSECT_STEP(std::size_t i) { return count_bits(bits[i]); });
  return {grid, std::move(flags), std::move(before)};
}

Scratch<rules::GridPoint> list_flags(Executor& executor, const CountedFlags& flags,
                                     std::size_t total) {
  const BitGrid grid = flags.grid;
  const std::uint64_t* bits = flags.bits.data();
  const std::uint32_t* before = flags.before.data();
  auto buffer = scratch<rules::GridPoint>(executor, total);
  rules::GridPoint* points = buffer.data();
  for_each(executor, grid.words(), [=] TRANSECT_STEP(std::size_t i) {
    std::uint64_t word = bits[i];
    if (word == 0) return;
    const rules::GridPoint first = i / grid.row_words * rules::next_row + i % grid.row_words * 64;
    for (rules::GridPoint* out = points + before[i]; word != 0; word &= word - 1) {
      *out++ = first + lowest_bit(word);
    }
  });
  return buffer;
}

}  // namespace transect::TRANSECT_EXECUTOR
