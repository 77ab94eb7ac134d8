#include "bit_grid.hpp"
#include "numbering.hpp"

namespace transect::TRANSECT_KERNELS {

FlagList list_flags(Stream& stream, BitGrid grid, const std::uint64_t* bits) {
  Numbering<std::uint64_t> flags = number<std::uint64_t>(
      stream, grid.words(), [=] TRANSECT_STEP(std::size_t i) { return count_bits(bits[i]); });
  const std::uint64_t* starts = flags.starts.data();
  auto buffer = scratch<rules::GridPoint>(stream, flags.total);
  rules::GridPoint* points = buffer.data();
  for_each(stream, grid.words(), [=] TRANSECT_STEP(std::size_t i) {
    std::uint64_t word = bits[i];
    if (word == 0) return;
    const rules::GridPoint first = i / grid.row_words * rules::next_row + i % grid.row_words * 64;
    for (rules::GridPoint* out = points + starts[i]; word != 0; word &= word - 1) {
      *out++ = first + lowest_bit(word);
    }
  });
  return {std::move(buffer), std::move(flags.starts)};
}

}  // namespace transect::TRANSECT_KERNELS
