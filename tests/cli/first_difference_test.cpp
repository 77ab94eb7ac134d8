#include "cli/run/first_difference.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "cli/run/recording.hpp"

namespace transect::cli {
namespace {

template <class T>
Buffer<T> buffer_of(const std::vector<T>& items) {
  Buffer<T> buffer(items.size());
  std::ranges::copy(items, buffer.begin());
  return buffer;
}

Lines two_lines() {
  return {buffer_of<Point<double>>({{0, 0}, {1, 0}, {2, 2}, {3, 1}, {4, 0}}),
          buffer_of<std::int64_t>({0, 2, 5}), buffer_of<double>({10, 20})};
}

TEST(FirstDifference, RowsAreComparedByTheirBytes) {
  const auto rows = buffer_of<double>({1, NAN, 0.0, 4});
  EXPECT_EQ(first_difference(rows, buffer_of<double>({1, NAN, 0.0, 4})), std::nullopt);
  EXPECT_EQ(first_difference(rows, buffer_of<double>({1, NAN, -0.0, 5})),
            "row 2: byte 7 is 0 on cpu and 128 on cuda");
  EXPECT_EQ(first_difference(rows, buffer_of<double>({1})),
            "the number of rows is 4 on cpu and 1 on cuda");
}

TEST(FirstDifference, APageIsComparedByItsPairsItsEndAndItsRecords) {
  const auto page = [](std::uint32_t item, std::size_t next, double record) {
    return MatchesWith<double>{Matches<>{buffer_of<Match>({{0, 1}, {2, item}}), next},
                               buffer_of<double>({0, record})};
  };
  EXPECT_EQ(first_difference(page(3, 4, 0), page(3, 4, 0)), std::nullopt);
  EXPECT_EQ(first_difference(page(3, 4, 0), page(5, 4, 0)),
            "row 1: byte 4 is 3 on cpu and 5 on cuda");
  EXPECT_EQ(first_difference(page(3, 4, 0), page(3, 9, 0)),
            "the next page's first query is 4 on cpu and 9 on cuda");
  EXPECT_EQ(first_difference(page(3, 4, 0), page(3, 4, 2)),
            "row 1: byte 7 is 0 on cpu and 64 on cuda");
}

TEST(FirstDifference, BakedBodiesAreComparedByOutlineAndPiece) {
  const std::uint8_t solid = 255;
  const auto baked = [&] { return bake(Context::cpu(), Image{&solid, 1, 1, 1}); };
  Baked other = baked();
  EXPECT_EQ(first_difference(baked(), other), std::nullopt);
  other.pieces.source[0] = 7;
  EXPECT_EQ(first_difference(baked(), other),
            "pieces: polygon 0: the source is 0 on cpu and 7 on cuda");
}

TEST(FirstDifference, LinesAreNamedWithTheirVertex) {
  Lines other = two_lines();
  EXPECT_EQ(first_difference(two_lines(), other), std::nullopt);
  other.coords[4].y = -0.0;
  EXPECT_EQ(first_difference(two_lines(), other),
            "line 1: vertex 2 is (4, 0) on cpu and (4, -0) on cuda");
  other.level[1] = 30;
  EXPECT_EQ(first_difference(two_lines(), other), "line 1: the level is 20 on cpu and 30 on cuda");
  other.offsets[1] = 3;
  EXPECT_EQ(first_difference(two_lines(), other),
            "line 0: the number of vertices is 2 on cpu and 3 on cuda");
  EXPECT_EQ(first_difference(two_lines(), Lines{}),
            "the number of lines is 2 on cpu and 0 on cuda");
}

/// A triangle for each height, with a triangular hole whose apex is that high.
Bands triangles(const std::vector<double>& heights) {
  std::vector<Point<double>> coords;
  std::vector<std::int64_t> rings{0};
  std::vector<std::int64_t> polygons{0};
  for (const double height : heights) {
    coords.insert(coords.end(),
                  {{0, 0}, {9, 0}, {0, 9}, {0, 0}, {1, 1}, {1, height}, {2, 1}, {1, 1}});
    rings.insert(rings.end(), {rings.back() + 4, rings.back() + 8});
    polygons.push_back(polygons.back() + 2);
  }
  return {{buffer_of(coords), buffer_of(rings), buffer_of(polygons)},
          buffer_of(std::vector(heights.size(), 0.0)),
          buffer_of(std::vector(heights.size(), 1.0))};
}

TEST(FirstDifference, ARecordingIsComparedWhereverTheBatchesEnd) {
  const auto replay = [](const std::vector<std::vector<double>>& batches) {
    Recording<Bands> recording(std::filesystem::temp_directory_path());
    recording.record(triangles({2}));
    recording.record(triangles({}));
    recording.record(triangles({3, 4, 5}));
    for (const auto& batch : batches) {
      if (auto difference = recording.first_difference(triangles(batch))) return difference;
    }
    return recording.different_length();
  };
  EXPECT_EQ(replay({{2, 3}, {}, {4}, {5}}), std::nullopt);
  EXPECT_EQ(replay({{2, 3, 4}, {6}}),
            "polygon 3: ring 1: vertex 1 is (1, 5) on cpu and (1, 6) on cuda");
  EXPECT_EQ(replay({{2, 3}}), "the number of polygons is 4 on cpu and 2 on cuda");
  EXPECT_EQ(replay({{2, 3, 4, 5, 6}}), "the number of polygons is 4 on cpu and 5 on cuda");
}

TEST(FirstDifference, RangesMayBeEmpty) {
  const std::optional<ValueRange> range({1, 2});
  EXPECT_EQ(first_difference(range, range), std::nullopt);
  EXPECT_EQ(first_difference(range, std::optional<ValueRange>{}),
            "the range of values is (1, 2) on cpu and empty on cuda");
}

}  // namespace
}  // namespace transect::cli
