#include "oracle/distances.hpp"

#include <algorithm>
#include <cmath>

#include "oracle/segments.hpp"
#include "support/backend_test.hpp"
#include "support/same_bytes.hpp"
#include "support/shapes.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(SegmentDistances);

template <class T>
Buffer<T> distances_on(const Runner& runner, const PairBatch<T>& pairs) {
  const Context& context = runner.context();
  if (runner.memory() == Memory::host) {
    Buffer<T> out(pairs.ab.size());
    segment_distances(context, pairs.ab, pairs.cd, out);
    return out;
  }
  DeviceBuffer<T> out(context, pairs.ab.size());
  segment_distances(context, upload(context, pairs.ab), upload(context, pairs.cd), out);
  return download(context, out);
}

template <class T>
void expect_true_distances(const Runner& runner, double allowed) {
  for (const Family family : families) {
    const PairBatch<T> pairs = Shapes<T>(family, 7).pairs(600);
    const Buffer<T> found = distances_on(runner, pairs);
    ASSERT_TRUE(same_bytes(found, distances_on(Runner::plainest(), pairs)));
    for (std::size_t i = 0; runner.context().last_backend() == Backend::cpu && i < found.size();
         ++i) {
      SCOPED_TRACE(testing::Message() << "family " << static_cast<int>(family) << ", pair " << i);
      const Segment<T>& ab = pairs.ab[i];
      const Segment<T>& cd = pairs.cd[i];
      const Relation relation = oracle::intersect(ab, cd).relation;
      ASSERT_EQ(std::isnan(found[i]), relation == Relation::invalid);
      ASSERT_EQ(found[i] == 0, relations::meet.contains(relation));
      if (relation != Relation::disjoint) continue;
      const double truth = oracle::root(squared_distance(oracle::exact(ab), oracle::exact(cd)));
      if (truth > std::numeric_limits<T>::max()) continue;
      ASSERT_NEAR(found[i], truth, allowed * truth + std::numeric_limits<T>::denorm_min());
    }
  }
}

TEST_P(SegmentDistances, AreZeroExactlyWhereSegmentsMeetAndOtherwiseAccurate) {
  expect_true_distances<float>(runner(), 1e-5);
  expect_true_distances<double>(runner(), 1e-12);
}

}  // namespace
}  // namespace transect::test
