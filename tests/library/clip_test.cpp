#include <algorithm>
#include <limits>
#include <span>
#include <sstream>
#include <vector>

#include "oracle/segments.hpp"
#include "support/backend_test.hpp"
#include "support/case_table.hpp"
#include "support/describe.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/segment_layouts.hpp"
#include "support/shapes.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Clips);

const RingOf<double> square{{0, 0}, {4, 0}, {4, 4}, {0, 4}};

template <class T>
testing::AssertionResult matches(const Clip<T>& got, const oracle::ClipAnswer& truth) {
  if (got.status == truth.status && got.edge_enter == truth.edge_enter &&
      got.edge_exit == truth.edge_exit && truth.t_enter.allows(got.t_enter) &&
      truth.t_exit.allows(got.t_exit) && !(got.t_enter > got.t_exit) &&
      std::ranges::count(got.reserved, 0) == std::ssize(got.reserved)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "got (truth): status " << static_cast<int>(got.status) << " ("
         << static_cast<int>(truth.status) << "), enter " << got.t_enter << " at " << got.edge_enter
         << " (" << truth.t_enter.value << " at " << truth.edge_enter << "), exit " << got.t_exit
         << " at " << got.edge_exit << " (" << truth.t_exit.value << " at " << truth.edge_exit
         << ")";
}

/// Each polygon alone must give its segments the bytes that they got in the indexed batch.
template <class T>
void expect_same_one_by_one(const Runner& runner, const ClipBatch<T>& batch,
                            const Buffer<Clip<T>>& indexed) {
  std::vector<std::vector<Segment<T>>> segments(batch.rings.size());
  std::vector<std::vector<Clip<T>>> clips(batch.rings.size());
  for (std::size_t i = 0; i < indexed.size(); ++i) {
    segments[batch.which[i]].push_back(batch.segments[i]);
    clips[batch.which[i]].push_back(indexed[i]);
  }
  for (std::size_t k = 0; k < batch.rings.size(); ++k) {
    const ConvexPolygons<T> polygon(batch.rings[k]);
    ASSERT_TRUE(same_bytes(runner.clip<T>(segments[k], polygon), clips[k]))
        << describe(batch.rings[k]);
  }
}

template <class T>
void expect_exact_clips(const Runner& runner, const ClipBatch<T>& batch) {
  const ConvexPolygons<T> polygons = batch.polygons();
  const auto got = runner.clip<T>(batch.segments, polygons, batch.which);
  for (std::size_t i = 0; i < got.size(); ++i) {
    const Segment<T>& segment = batch.segments[i];
    const RingOf<T>& ring = batch.rings[batch.which[i]];
    ASSERT_TRUE(matches(got[i], oracle::clip(segment, ring)))
        << describe<T>({segment.start, segment.end}) << " against " << describe(ring);
  }
  EXPECT_TRUE(same_bytes(got, Runner::plainest().clip<T>(batch.segments, polygons, batch.which)));
  expect_same_one_by_one(runner, batch, got);
}

void expect_exact_clips(const Runner& runner, Family family) {
  expect_exact_clips(runner, Shapes<float>(family, 1).clips(30, 1200));
  expect_exact_clips(runner, Shapes<double>(family, 2).clips(30, 1200));
}

TEST_P(Clips, RandomPolygonsAreExact) { expect_exact_clips(runner(), Family::uniform); }
TEST_P(Clips, LatticePolygonsWithSignedZerosAreExact) {
  expect_exact_clips(runner(), Family::lattice);
}
TEST_P(Clips, SliversAreExact) { expect_exact_clips(runner(), Family::near_parallel); }
TEST_P(Clips, PolygonsFarFromTheOriginAreExact) {
  expect_exact_clips(runner(), Family::far_lattice);
}
TEST_P(Clips, TinyAndHugePolygonsAreExact) { expect_exact_clips(runner(), Family::scaled_lattice); }
TEST_P(Clips, MixedExtremeMagnitudesAreExact) { expect_exact_clips(runner(), Family::extreme); }
TEST_P(Clips, InvalidSegmentsLeaveNeighboursAlone) {
  expect_exact_clips(runner(), Family::partly_invalid);
}

TEST_P(Clips, PolygonsOfThreeToThousandsOfVerticesMixInOneBatch) {
  const std::vector<int> corners{3, 4, 7, 8, 9, 16, 17, 31, 33, 64, 65, 257, 2500};
  expect_exact_clips(runner(), Shapes<float>(Family::uniform, 3).parabola_clips(corners, 250));
  expect_exact_clips(runner(), Shapes<double>(Family::uniform, 4).parabola_clips(corners, 250));
}

TEST_P(Clips, CornerGoesToTheLowestEdgeThatFacesTheEnd) {
  const std::vector<Segment<double>> segments{
      {{-4, -4}, {12, 12}}, {{-4, 0}, {12, 0}}, {{-1, 1}, {1, -1}}};
  const auto got = runner().clip<double>(segments, ConvexPolygons<double>(square));
  EXPECT_TRUE(matches(got[0], {ClipStatus::hit, {0.25}, {0.5}, 0, 1}));
  EXPECT_TRUE(matches(got[1], {ClipStatus::hit, {0.25}, {0.5}, 3, 1}));
  EXPECT_TRUE(matches(got[2], {ClipStatus::hit, {0.5}, {0.5}, 3, 0}));
}

template <class T>
void expect_known_clips(const Runner& runner) {
  const std::vector<CaseRow> rows = read_cases("cases/clips.csv");
  ASSERT_EQ(rows.size(), 1200U);
  ClipBatch<T> batch;
  for (const CaseRow& row : rows) {
    batch.which.push_back(batch.rings.size());
    batch.segments.push_back(row.segment<T>(1));
    RingOf<T>& ring = batch.rings.emplace_back();
    std::istringstream numbers(row.fields[0]);
    for (Point<T> p{}; numbers >> p.x >> p.y;) ring.push_back(p);
  }
  const auto got = runner.clip<T>(batch.segments, batch.polygons(), batch.which);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const CaseRow& row = rows[i];
    oracle::ClipAnswer known{.status = ClipStatus::miss};
    if (row.fields[5] == "1") {
      known = {ClipStatus::hit,
               {row.number(6)},
               {row.number(7)},
               std::stoi(row.fields[8]),
               std::stoi(row.fields[9])};
    }
    ASSERT_TRUE(matches(got[i], known)) << row.text;
  }
  expect_exact_clips(runner, batch);
}

TEST_P(Clips, KnownCasesHold) {
  REQUIRE_SHARED_DATA();
  expect_known_clips<float>(runner());
  expect_known_clips<double>(runner());
}

template <class T>
void expect_clips_of_any_size(const Runner& runner) {
  const std::vector<std::size_t> sizes = sizes_around_block_edges();
  const auto batch = Shapes<T>(Family::partly_invalid, 5).clips(9, sizes.back());
  const ConvexPolygons<T> polygons = batch.polygons();
  const ConvexPolygons<T> first(batch.rings[0]);
  const auto indexed = Runner::plainest().clip<T>(batch.segments, polygons, batch.which);
  const auto single = Runner::plainest().clip<T>(batch.segments, first);
  for (const std::size_t size : sizes) {
    const auto segments = std::span(batch.segments).last(size);
    EXPECT_TRUE(same_bytes(runner.clip<T>(segments, polygons, std::span(batch.which).last(size)),
                           std::span(indexed).last(size)))
        << size;
    EXPECT_TRUE(same_bytes(runner.clip<T>(segments, first), std::span(single).last(size))) << size;
  }
}

TEST_P(Clips, AnswersDoNotDependOnBatchSizeOrPosition) {
  expect_clips_of_any_size<float>(runner());
  expect_clips_of_any_size<double>(runner());
}

template <class T>
void expect_clips_in_any_layout(const Runner& runner) {
  const auto batch = Shapes<T>(Family::uniform, 6).clips(5, 1100);
  const ConvexPolygons<T> polygons = batch.polygons();
  const ConvexPolygons<T> first(batch.rings[0]);
  const auto expect_same = [&](const Segments<T>& strided, const Segments<T>& packed) {
    SCOPED_TRACE(strided.columns().stride);
    EXPECT_TRUE(same_bytes(runner.clip(strided, first), runner.clip(packed, first)));
    EXPECT_TRUE(same_bytes(runner.clip(strided, polygons, batch.which),
                           runner.clip(packed, polygons, batch.which)));
  };
  for (const Layout& layout : layouts) {
    expect_same(StridedCopy<T>(batch.segments, layout).view(), batch.segments);
  }
  const std::size_t size = batch.segments.size();
  expect_same(repeated(batch.segments[0], size), std::vector(size, batch.segments[0]));
}

TEST_P(Clips, PositiveNegativeAndZeroStridesGiveThePackedAnswers) {
  expect_clips_in_any_layout<float>(runner());
  expect_clips_in_any_layout<double>(runner());
}

TEST_P(Clips, IndexPastTheBatchIsInvalid) {
  const std::vector<std::uint32_t> which{1, 0, 1U << 31, std::numeric_limits<std::uint32_t>::max()};
  const std::vector<Segment<double>> segments(which.size(), {{1, 1}, {2, 2}});
  const auto got = runner().clip<double>(segments, ConvexPolygons<double>(square), which);
  for (std::size_t i = 0; i < which.size(); ++i) {
    EXPECT_TRUE(matches(got[i], which[i] == 0 ? oracle::clip(segments[i], square)
                                              : oracle::ClipAnswer{ClipStatus::invalid}));
  }
  const auto without_polygons =
      runner().clip<double>(segments, ClipBatch<double>{}.polygons(), which);
  for (const Clip<double>& clip : without_polygons) EXPECT_EQ(clip.status, ClipStatus::invalid);
}

TEST_P(Clips, MismatchedLengthsAreRefused) {
  const auto batch = Shapes<float>(Family::uniform, 7).clips(2, 17);
  const ConvexPolygons<float> two = batch.polygons();
  EXPECT_TRUE(refuses(
      [&] { runner().clip<float>(batch.segments, two, std::span(batch.which).first(3)); }, "17"));
  EXPECT_TRUE(refuses([&] { runner().clip<float>(batch.segments, two); }));
  std::vector<Clip<float>> out(16);
  EXPECT_TRUE(refuses([&] { clip(runner().context(), batch.segments, two, batch.which, out); }));
}

/// The ring must be refused in both windings and from every start, as polygon 13 of a batch.
void expect_refused_by_number(RingOf<double> ring) {
  ClipBatch<double> batch;
  batch.rings.assign(15, square);
  for (int winding = 0; winding < 2; ++winding) {
    for (std::size_t start = 0; start < std::max<std::size_t>(ring.size(), 1); ++start) {
      batch.rings[13] = ring;
      EXPECT_TRUE(refuses([&] { return batch.polygons(); }, "13")) << describe(ring);
      if (!ring.empty()) std::ranges::rotate(ring, ring.begin() + 1);
    }
    std::ranges::reverse(ring);
  }
}

TEST(ClipPolygons, ConcaveOnesAreRefusedHoweverShallowTheDent) {
  expect_refused_by_number({{0, 0}, {4, 0}, {4, 4}, {2, 1}, {0, 4}});
  expect_refused_by_number({{0, 0}, {2, 0x1p-200}, {4, 0}, {4, 4}, {0, 4}});
  expect_refused_by_number({{0, 0}, {2, 1}, {2, 1}, {4, 0}, {4, 4}, {0, 4}});
}

TEST(ClipPolygons, OnesThatWindTwiceOrCrossThemselvesAreRefused) {
  expect_refused_by_number({{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}});
  expect_refused_by_number({{0, 0}, {4, 0}, {0, 4}, {0, 0}, {4, 0}, {0, 4}});
  expect_refused_by_number({{0, 0}, {4, 4}, {4, 0}, {0, 4}});
}

TEST(ClipPolygons, OnesThatDoubleBackAreRefused) {
  expect_refused_by_number({{0, 0}, {6, 0}, {4, 0}, {4, 4}, {0, 4}});
  expect_refused_by_number({{0, 0}, {3, 0}, {1, 0}, {4, 0}, {4, 4}, {0, 4}});
}

TEST(ClipPolygons, OnesWithoutAreaAreRefused) {
  expect_refused_by_number({});
  expect_refused_by_number({{0, 0}, {1, 1}});
  expect_refused_by_number({{1, 1}, {1, 1}, {1, 1}});
  expect_refused_by_number({{0, 0}, {1, 1}, {3, 3}});
}

TEST(ClipPolygons, InvalidCoordinatesAreRefused) {
  using Limits = std::numeric_limits<double>;
  for (const double bad : {Limits::quiet_NaN(), Limits::infinity(), 0x1p201, 0x1p-201}) {
    expect_refused_by_number({{0, 0}, {4, 0}, {2, bad}});
  }
}

TEST(ClipPolygons, OffsetsOutsideTheVerticesOrOutOfOrderAreRefused) {
  for (const std::vector<std::int64_t>& offsets :
       {std::vector<std::int64_t>{0, 5}, {-1, 3}, {0, 4, 0}}) {
    EXPECT_TRUE(refuses([&] { return ConvexPolygons<double>(square, offsets); }));
  }
}

}  // namespace
}  // namespace transect::test
