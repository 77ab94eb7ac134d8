#include <algorithm>
#include <set>
#include <span>
#include <vector>

#include "oracle/segments.hpp"
#include "support/backend_test.hpp"
#include "support/case_table.hpp"
#include "support/describe.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/scenes.hpp"
#include "support/segment_layouts.hpp"
#include "support/shapes.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Pairs);

template <class T>
testing::AssertionResult matches(const Intersection<T>& got, const oracle::PairAnswer& truth) {
  if (got.relation == truth.relation && got.on_ab == truth.on_ab && got.on_cd == truth.on_cd &&
      truth.lambda.allows(got.lambda) && truth.mu.allows(got.mu) &&
      truth.lambda_last.allows(got.lambda_last) &&
      std::ranges::count(got.reserved, 0) == std::ssize(got.reserved)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "got (truth): relation " << +static_cast<std::uint8_t>(got.relation) << " ("
         << +static_cast<std::uint8_t>(truth.relation) << "), places " << name(got.on_ab) << ' '
         << name(got.on_cd) << " (" << name(truth.on_ab) << ' ' << name(truth.on_cd) << "), lambda "
         << got.lambda << " (" << truth.lambda.value << "), mu " << got.mu << " (" << truth.mu.value
         << "), last " << got.lambda_last << " (" << truth.lambda_last.value << ")";
}

template <class T>
void expect_plainest_bytes(const Runner& runner, const Segments<T>& ab, const Segments<T>& cd,
                           const Segments<T>& packed_ab, const Segments<T>& packed_cd) {
  const Runner& plainest = Runner::plainest();
  EXPECT_TRUE(same_bytes(runner.classify(ab, cd), plainest.classify(packed_ab, packed_cd)));
  EXPECT_TRUE(same_bytes(runner.intersect(ab, cd), plainest.intersect(packed_ab, packed_cd)));
}

template <class T>
void expect_exact(const Runner& runner, const PairBatch<T>& batch) {
  const auto& [ab, cd] = batch;
  const auto relations = runner.classify<T>(ab, cd);
  const auto intersections = runner.intersect<T>(ab, cd);
  for (std::size_t i = 0; i < ab.size(); ++i) {
    const oracle::PairAnswer truth = oracle::intersect(ab[i], cd[i]);
    const auto input = [&] {
      return describe<T>({batch.ab[i].start, batch.ab[i].end, batch.cd[i].start, batch.cd[i].end});
    };
    ASSERT_EQ(relations[i], truth.relation) << input();
    ASSERT_TRUE(matches(intersections[i], truth)) << input();
  }
  expect_plainest_bytes<T>(runner, ab, cd, ab, cd);
}

void expect_exact(const Runner& runner, Family family) {
  expect_exact(runner, Shapes<float>(family, 1).pairs(4000));
  expect_exact(runner, Shapes<double>(family, 2).pairs(4000));
}

TEST_P(Pairs, RandomPairsAreExact) { expect_exact(runner(), Family::uniform); }
TEST_P(Pairs, LatticePairsWithSignedZerosAreExact) { expect_exact(runner(), Family::lattice); }
TEST_P(Pairs, SharedEndsAreExact) { expect_exact(runner(), Family::shared_ends); }
TEST_P(Pairs, RoundedTJunctionsAreExact) { expect_exact(runner(), Family::t_junctions); }
TEST_P(Pairs, NearlyParallelPairsAreExact) { expect_exact(runner(), Family::near_parallel); }
TEST_P(Pairs, PairsOnASlantedLineAreExact) { expect_exact(runner(), Family::slanted_line); }
TEST_P(Pairs, PairsFarFromTheOriginAreExact) { expect_exact(runner(), Family::far_lattice); }
TEST_P(Pairs, TinyAndHugePairsAreExact) { expect_exact(runner(), Family::scaled_lattice); }
TEST_P(Pairs, MixedExtremeMagnitudesAreExact) { expect_exact(runner(), Family::extreme); }
TEST_P(Pairs, InvalidPairsLeaveNeighboursAlone) { expect_exact(runner(), Family::partly_invalid); }

TEST_P(Pairs, Float64PairsBeyondTheReachOfFloat32AreExact) {
  const auto batch = Shapes<double>(Family::t_junctions, 5).pairs(100);
  for_each_stretch_past_float32([&](const auto& stretched) {
    expect_exact<double>(runner(), {stretched(batch.ab), stretched(batch.cd)});
  });
}

TEST(PairFamilies, ReachEveryRelationAndEveryPairOfPlaces) {
  const auto [ab, cd] = Shapes<float>(Family::partly_invalid, 1).pairs(4000);
  std::set<Relation> relations;
  std::set<std::pair<Place, Place>> places;
  for (std::size_t i = 0; i < ab.size(); ++i) {
    const oracle::PairAnswer truth = oracle::intersect(ab[i], cd[i]);
    relations.insert(truth.relation);
    places.emplace(truth.on_ab, truth.on_cd);
  }
  EXPECT_EQ(relations.size(), 6U);
  EXPECT_EQ(places.size(), 5U * 5 + 1);
}

template <class T>
void expect_known_answers(const Runner& runner, std::string_view file) {
  const std::vector<CaseRow> rows = read_cases(file);
  ASSERT_EQ(rows.size(), 1516U);
  PairBatch<T> batch;
  for (const CaseRow& row : rows) {
    batch.ab.push_back(row.segment<T>(0));
    batch.cd.push_back(row.segment<T>(4));
  }
  const auto got = runner.intersect<T>(batch.ab, batch.cd);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const CaseRow& row = rows[i];
    ASSERT_TRUE(name(got[i].relation) == row.fields[8] && name(got[i].on_ab) == row.fields[11] &&
                name(got[i].on_cd) == row.fields[12] &&
                oracle::Parameter{row.number(9)}.allows(got[i].lambda) &&
                oracle::Parameter{row.number(10)}.allows(got[i].mu))
        << row.text;
  }
  expect_exact(runner, batch);
}

TEST_P(Pairs, KnownCasesHold) {
  REQUIRE_SHARED_DATA();
  expect_known_answers<float>(runner(), "cases/pairs-float32.csv");
  expect_known_answers<double>(runner(), "cases/pairs-float32.csv");
  expect_known_answers<double>(runner(), "cases/pairs-float64.csv");
}

template <class T>
void expect_any_size(const Runner& runner) {
  const std::vector<std::size_t> sizes = sizes_around_block_edges();
  const auto batch = Shapes<T>(Family::partly_invalid, 3).pairs(sizes.back());
  const auto relations = Runner::plainest().classify<T>(batch.ab, batch.cd);
  const auto intersections = Runner::plainest().intersect<T>(batch.ab, batch.cd);
  for (const std::size_t size : sizes) {
    // From the back, so that items change lanes and the sanitizers see a read past the end.
    const auto ab = std::span(batch.ab).last(size);
    const auto cd = std::span(batch.cd).last(size);
    EXPECT_TRUE(same_bytes(runner.classify<T>(ab, cd), std::span(relations).last(size))) << size;
    EXPECT_TRUE(same_bytes(runner.intersect<T>(ab, cd), std::span(intersections).last(size)))
        << size;
  }
}

TEST_P(Pairs, AnswersDoNotDependOnBatchSizeOrPosition) {
  expect_any_size<float>(runner());
  expect_any_size<double>(runner());
}

template <class T>
void expect_any_layout(const Runner& runner) {
  const auto [ab, cd] = Shapes<T>(Family::t_junctions, 4).pairs(1100);
  for (const Layout& layout : layouts) {
    SCOPED_TRACE(layout.stride);
    const StridedCopy<T> strided_ab(ab, layout);
    const StridedCopy<T> strided_cd(cd, layout);
    expect_plainest_bytes<T>(runner, strided_ab.view(), strided_cd.view(), ab, cd);
    expect_plainest_bytes<T>(runner, ab, strided_cd.view(), ab, cd);
  }
  expect_plainest_bytes<T>(runner, repeated(ab[0], cd.size()), cd, std::vector(cd.size(), ab[0]),
                           cd);
}

TEST_P(Pairs, PositiveNegativeAndZeroStridesGiveThePackedAnswers) {
  expect_any_layout<float>(runner());
  expect_any_layout<double>(runner());
}

TEST_P(Pairs, MismatchedLengthsAreRefused) {
  const std::vector<Segment<float>> three(3);
  const std::vector<Segment<float>> seventeen(17);
  EXPECT_TRUE(refuses([&] { runner().classify<float>(three, seventeen); }, "17"));
  EXPECT_TRUE(refuses([&] { runner().intersect<float>(seventeen, three); }, "17"));
}

TEST_P(Pairs, OutputOfTheWrongLengthIsRefusedAndLeftAlone) {
  const std::vector<Segment<double>> three(3);
  for (const std::size_t size : {2, 4}) {
    std::vector<Relation> out(size, Relation::overlap);
    EXPECT_TRUE(refuses([&] { classify(runner().context(), three, three, out); }));
    EXPECT_EQ(out, std::vector(size, Relation::overlap));
  }
}

TEST(RelationMasks, PresetsSelectWhatTheirNamesakesCount) {
  using enum Relation;
  const auto members = [](RelationMask mask) {
    std::vector<Relation> all{disjoint, cross, shared_end, t_junction, overlap, invalid};
    std::erase_if(all, [&](Relation relation) { return !mask.contains(relation); });
    return all;
  };
  EXPECT_EQ(members(relations::recast), std::vector{cross});
  EXPECT_EQ(members(relations::classic), (std::vector{cross, t_junction}));
  EXPECT_EQ(members(relations::touch), (std::vector{shared_end, t_junction}));
  EXPECT_EQ(members(relations::meet), (std::vector{cross, shared_end, t_junction, overlap}));
}

}  // namespace
}  // namespace transect::test
