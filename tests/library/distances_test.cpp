#include <algorithm>
#include <cmath>

#include "oracle/rational.hpp"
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
oracle::Rational squared_distance(const Segment<T>& segment, Point<T> point) {
  const oracle::Vector along = oracle::exact(segment.end) - oracle::exact(segment.start);
  const oracle::Vector to = oracle::exact(point) - oracle::exact(segment.start);
  const oracle::Rational length = dot(along, along);
  const oracle::Rational t =
      length == 0 ? length : std::clamp<oracle::Rational>(dot(along, to) / length, 0, 1);
  const oracle::Vector gap{to.x - t * along.x, to.y - t * along.y};
  return dot(gap, gap);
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
      const mpf_class truth =
          sqrt(mpf_class(std::min({squared_distance(ab, cd.start), squared_distance(ab, cd.end),
                                   squared_distance(cd, ab.start), squared_distance(cd, ab.end)})));
      if (truth.get_d() > std::numeric_limits<T>::max()) continue;
      ASSERT_NEAR(found[i], truth.get_d(),
                  allowed * truth.get_d() + std::numeric_limits<T>::denorm_min());
    }
  }
}

TEST_P(SegmentDistances, AreZeroExactlyWhereSegmentsMeetAndOtherwiseAccurate) {
  expect_true_distances<float>(runner(), 1e-5);
  expect_true_distances<double>(runner(), 1e-12);
}

}  // namespace
}  // namespace transect::test
