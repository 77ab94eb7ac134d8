#include "transect/buffer.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <vector>

#include "support/random.hpp"

namespace transect::test {
namespace {

TEST(Buffers, WhoseByteCountWouldWrapAreRefused) {
  EXPECT_THROW(Buffer<double>(std::numeric_limits<std::size_t>::max() / 8 + 2), std::bad_alloc);
}

TEST(Buffers, MadeFromThePagesOfOthersNeverShareOne) {
  constexpr std::size_t stride = std::size_t{1} << 17;  // Two marks on each huge page.
  Random random(1);
  std::vector<Buffer<std::size_t>> held(6);
  for (std::size_t turn = 0; turn < 100; ++turn) {
    Buffer<std::size_t>& buffer = held[random.index(held.size())];
    buffer = {};
    buffer = Buffer<std::size_t>(stride * random.integer(1, 12) + random.index(2));
    for (std::size_t i = 0; i < buffer.size(); i += stride) buffer[i] = turn << 32 | i;
    for (const Buffer<std::size_t>& other : held) {
      for (std::size_t i = 0; i < other.size(); i += stride) {
        ASSERT_EQ(other[i], other[0] | i);
        ASSERT_EQ(other[i] >> 32 == turn, &other == &buffer);
      }
    }
  }
}

}  // namespace
}  // namespace transect::test
