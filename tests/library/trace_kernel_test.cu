#include "support/backend_test.hpp"
#include "support/same_bytes.hpp"

// Compiled by nvcc, so that the functor gets a kernel of its own.
namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(TraceKernel);

struct Crater {
  double radius;

  TRANSECT_HOST_DEVICE double operator()(double x, double y) const {
    return radius + 3 * math::sin(x / 4) - math::hypot(x - 50, y - 40);
  }
};

TEST_P(TraceKernel, OfAFunctorGivesTheBytesOfTheSameExpressionOnTheCpu) {
  const Expression same("25 + 3*sin(x/4) - hypot(x - 50, y - 40)");
  for (const int subdivide : {0, 2}) {
    const TraceOptions options{{0, 0, 100, 90}, {1.5, 1}, 2, subdivide, 16};
    const Region region = runner().trace(Crater{25}, options);
    EXPECT_GT(region.size(), 20);
    EXPECT_TRUE(same_bytes(region, Runner::plainest().trace(same, options)));
  }
}

}  // namespace
}  // namespace transect::test
