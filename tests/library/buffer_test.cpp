#include "transect/buffer.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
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

TEST(BuffersDeathTest, ThatWereFreedLeaveTheirRoomUnderAMemoryCap) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer holds freed memory back";
#endif
  const auto allocate_in_turn = [] {
    constexpr std::size_t mebibyte = 1 << 20;
    const Buffer<char> spare_pages(256 * mebibyte);
    std::size_t pages_in_use = 0;
    std::ifstream("/proc/self/statm") >> pages_in_use;
    const rlim_t cap = pages_in_use * getpagesize() + 300 * mebibyte;
    const rlimit limit{cap, cap};
    if (setrlimit(RLIMIT_AS, &limit) != 0) _exit(1);
    for (const std::size_t size : {200, 250}) static_cast<void>(Buffer<char>(size * mebibyte));
    _exit(0);
  };
  EXPECT_EXIT(allocate_in_turn(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace transect::test
