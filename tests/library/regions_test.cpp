#include "transect/regions.hpp"

#include "oracle/regions.hpp"
#include "stream/labelling.hpp"
#include "support/backend_test.hpp"
#include "support/refusal.hpp"
#include "support/same_bytes.hpp"
#include "support/terrain.hpp"

namespace transect::test {
namespace {

SUITE_ON_EVERY_BACKEND(Labelling);
SUITE_IN_SETTINGS(StreamedLabelling, cpu_setting, twin_host, cuda_host);

using LabelPixels = Grid<std::int32_t>;

constexpr GeoTransform rows_southwards{0.5, 1, 0, -0.5, 0, -1};

std::vector<LabelPixels> label_images() {
  const auto nested = [](int row, int column) {
    return std::min({row, column, 79 - row, 79 - column}) % 2;
  };
  // Each hole of a column finds its shell by way of the one above.
  const auto sieve = [](int row, int column) { return row % 2 == 0 || column % 2 == 0; };
  return {integer_noise<std::int32_t>(14, 70, 1, 1), integer_noise<std::int32_t>(20, 9, 3, 2),
          integer_noise<std::int32_t>(1, 130, 1, 3), integer_noise<std::int32_t>(30, 1, 1, 4),
          make_grid<std::int32_t>(80, 80, nested),   make_grid<std::int32_t>(81, 3, sieve)};
}

LabelImage image_of(const LabelPixels& pixels, std::optional<long double> nodata = {}) {
  return {pixels.samples.data(), pixels.rows, pixels.columns, 0, nodata, rows_southwards};
}

/// On the runner's back end and in its memory. The rows are packed.
template <class Label>
StackRegions regions_by(const Runner& runner, const LabelStack& stack) {
  const Context& context = runner.context();
  if (runner.memory() == Memory::host) return regions(context, stack);
  const LabelImage& image = stack.first;
  const DeviceBuffer<Label> pixels = upload(
      context,
      std::span(std::get<const Label*>(image.labels), stack.count * image.rows * image.columns));
  const DeviceLabelImage first{pixels.data(), image.rows,     image.columns, 0,
                               image.nodata,  image.transform};
  return download(context, regions(context, DeviceLabelStack(first, stack.count)));
}

/// The label and the size of each 4-connected set, by flooding, in the order of their last pixels.
std::vector<std::pair<std::int64_t, double>> flooded(LabelPixels pixels,
                                                     std::optional<long double> nodata) {
  constexpr int seen = -1;
  std::vector<std::pair<std::int64_t, double>> sets;
  for (std::int64_t last = std::ssize(pixels.samples) - 1; last >= 0; --last) {
    const std::int32_t label = pixels.samples[last];
    if (label == seen || label == nodata) continue;
    sets.emplace_back(label, 0);
    for (std::vector<Point<std::int64_t>> waiting{{last % pixels.columns, last / pixels.columns}};
         !waiting.empty();) {
      const auto [x, y] = waiting.back();
      waiting.pop_back();
      if (x < 0 || y < 0 || x >= pixels.columns || y >= pixels.rows || pixels.at(y, x) != label)
        continue;
      pixels.at(y, x) = seen;
      ++sets.back().second;
      waiting.insert(waiting.end(), {{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
    }
  }
  std::ranges::reverse(sets);
  return sets;
}

TEST_P(Labelling, EachConnectedSetIsOneValidPolygonInTheOrderOfLastPixels) {
  for (const LabelPixels& pixels : label_images()) {
    for (const std::optional<long double> nodata : {std::optional<long double>(), {0}}) {
      const Regions found = regions_by<std::int32_t>(runner(), {image_of(pixels, nodata), 1});
      EXPECT_EQ(oracle::first_fault(found), "");
      const std::vector<double> areas = oracle::areas(found);
      std::vector<std::pair<std::int64_t, double>> sets(found.size());
      for (std::size_t i = 0; i < found.size(); ++i) sets[i] = {found.label[i], areas[i]};
      EXPECT_EQ(sets, flooded(pixels, nodata));
      const Regions plain = regions(Runner::plainest().context(), image_of(pixels, nodata));
      EXPECT_TRUE(
          same_bytes(static_cast<const Polygons&>(found), static_cast<const Polygons&>(plain)));
    }
  }
}

TEST_P(Labelling, AStraightEdgeHasAVertexOnlyWhereItsNeighbourChanges) {
  const std::uint8_t pixels[] = {1, 1, 1, 2, 2, 0};
  const Regions found =
      regions_by<std::uint8_t>(runner(), {{pixels, 2, 3, 0, 0, {.x0 = 0.5, .y0 = 0.5}}, 1});
  EXPECT_TRUE(same_bytes(
      found.coords,
      std::vector<Point<double>>{
          {0, 0}, {3, 0}, {3, 1}, {2, 1}, {0, 1}, {0, 0}, {0, 1}, {2, 1}, {2, 2}, {0, 2}, {0, 1}}));
}

TEST_P(Labelling, TheImagesOfAStackStandAlone) {
  constexpr Half one{0x3c00};
  constexpr Half undefined{0x7e00};
  const Half pixels[] = {one, one, undefined, undefined, one, Half{0x8000}};
  const StackRegions found = regions_by<Half>(runner(), {{pixels, 1, 2}, 3});
  EXPECT_TRUE(same_bytes(found.raster_offsets, std::vector<std::int64_t>{0, 1, 1, 3}));
  EXPECT_TRUE(same_bytes(found.label, std::vector<std::int64_t>{1, 1, 0}));
  EXPECT_EQ(found.coords[found.ring_offsets[1]], (Point<double>{-0.5, -0.5}));
  EXPECT_EQ(regions_by<Half>(runner(), {{pixels + 2, 1, 2}, 1}).size(), 0);
}

TEST_P(Labelling, AFractionalLabelIsRefused) {
  const double pixels[] = {1, 2.5};
  EXPECT_TRUE(
      refuses([&] { return regions_by<double>(runner(), {{pixels, 1, 2}, 1}); }, "whole number"));
}

TEST_P(StreamedLabelling, WindowsGiveTheVerticesOfTheWhole) {
  for (const LabelPixels& pixels : label_images()) {
    const auto read = [&](std::int64_t first, std::int64_t count, void* out) {
      std::copy_n(&pixels.samples[first * pixels.columns], count * pixels.columns,
                  static_cast<std::int32_t*>(out));
    };
    std::vector<Point<double>> coords;
    const auto keep = [&](const Regions& batch) {
      coords.insert(coords.end(), batch.coords.begin(), batch.coords.end());
    };
    regions(runner().context(), {image_of(pixels), read}, keep,
            {.memory = static_cast<std::size_t>(3000 * pixels.columns)});
    EXPECT_TRUE(same_bytes(coords, regions(runner().context(), image_of(pixels)).coords));
  }
}

TEST_P(StreamedLabelling, AHoleThatTouchesItsShellOnASeamStaysARingOfItsOwn) {
  const std::uint8_t pixels[] = {1, 1, 1, 1, 0, 1, 1, 1, 0};
  const auto half = [&](std::int64_t first) {
    return stream::label_chunk(runner().context(), LabelImage{pixels + first, 3, 2, 3, 0},
                               {0, first, 3, 3});
  };
  const stream::ContouredChunk halves[] = {half(0), half(1)};
  const stream::Join join = stream::join_ends(halves[0].ends, halves[1].ends);
  const auto fragments = [&](int side) {
    return stream::region_fragments(
        halves[side].held, std::array{std::span<const stream::Outcome>(join.outcomes[side])});
  };
  const stream::WholeShapes across =
      stream::stitch_regions(std::array<stream::Bytes, 2>{fragments(0), fragments(1)});
  const Polygons expected = regions(runner().context(), LabelImage{pixels, 3, 3, 0, 0});
  EXPECT_EQ(expected.ring_offsets.size(), 3);
  EXPECT_TRUE(same_bytes(static_cast<const Polygons&>(std::get<Regions>(across.shapes)), expected));
}

}  // namespace
}  // namespace transect::test
