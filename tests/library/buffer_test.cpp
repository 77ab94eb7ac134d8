#include "transect/buffer.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <limits>
#include <vector>

#include "support/random.hpp"
#include "transect/context.hpp"

namespace transect::test {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

std::size_t mapped_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * getpagesize();
}

TEST(Buffers, ThatWereFreedAreKeptUntilAContextReleasesThem) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer holds freed memory back";
#endif
  const Context context = Context::cpu();
  context.release_memory();
  const std::size_t before = mapped_bytes();
  static_cast<void>(Buffer<char>(100 * mebibyte));
  EXPECT_GE(mapped_bytes(), before + 100 * mebibyte);
  context.release_memory();
  EXPECT_LT(mapped_bytes(), before + 10 * mebibyte);
}

TEST(Buffers, WhoseByteCountWouldWrapAreRefused) {
  EXPECT_THROW(Buffer<double>(std::numeric_limits<std::size_t>::max() / 8 + 2), std::bad_alloc);
}

TEST(Buffers, MadeFromThePagesOfOthersNeverShareOne) {
  constexpr std::size_t stride = std::size_t{1} << 17;  // Two marks on each huge page.
  const Context owner_of_spare_pages = Context::cpu();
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
    const Context owner_of_spare_pages = Context::cpu();
    const Buffer<char> spare_pages(256 * mebibyte);
    const rlim_t cap = mapped_bytes() + 300 * mebibyte;
    const rlimit limit{cap, cap};
    if (setrlimit(RLIMIT_AS, &limit) != 0) _exit(1);
    for (const std::size_t size : {200, 250}) static_cast<void>(Buffer<char>(size * mebibyte));
    _exit(0);
  };
  EXPECT_EXIT(allocate_in_turn(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace transect::test
