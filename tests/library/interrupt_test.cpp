#include "transect/interrupt.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <thread>

#include "support/same_bytes.hpp"
#include "support/terrain.hpp"
#include "transect/transect.hpp"

namespace transect::test {
namespace {

/// A disc, traced so slowly that a whole run over this grid would take hours.
struct SlowDisc {
  double operator()(double x, double y) const {
    std::this_thread::sleep_for(std::chrono::microseconds(20));
    return x * x + y * y - 100;
  }
};

TEST(InterruptScope, StopsALongCallAndLeavesTheContextUsable) {
  for (const int threads : {1, 0}) {
    const Context context = Context::cpu(threads);
    const std::thread::id caller = std::this_thread::get_id();
    {
      const InterruptScope scope([&] {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        return true;
      });
      EXPECT_THROW(std::ignore = trace(context, SlowDisc{},
                                       {.bounds = {0, 0, 10'000, 10'000}, .cell = {1, 1}}),
                   Interrupted);
    }
    EXPECT_EQ(trace(context, SlowDisc{}, {.bounds = {0, 0, 20, 20}, .cell = {4, 4}}).size(), 1);
  }
}

TEST(InterruptScope, StopsNestedLoops) {
  const Grid<float> grid = hills<float>(400, 400, 1);
  Raster first = grid.raster();
  first.rows = 200;
  const Context context = Context::cpu();
  const InterruptScope scope([] { return true; });
  const auto for_ever = [&] {
    for (;;) std::ignore = isobands(context, RasterStack(first, 2), even_levels(0, 10, 11));
  };
  EXPECT_THROW(for_ever(), Interrupted);
}

TEST(InterruptScope, ThatNeverStopsChangesNoByte) {
  const Grid<float> grid = hills<float>(300, 250, 2);
  const std::vector<double> levels = even_levels(0, 20, 6);
  const Bands plain = isobands(Context::cpu(1), grid.raster(), levels);
  const InterruptScope scope([] { return false; });
  for (const int threads : {1, 0}) {
    EXPECT_TRUE(same_bytes(isobands(Context::cpu(threads), grid.raster(), levels), plain));
  }
}

}  // namespace
}  // namespace transect::test
