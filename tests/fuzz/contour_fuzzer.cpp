#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "fuzz/fuzzer.hpp"
#include "oracle/isolines.hpp"
#include "oracle/regions.hpp"
#include "oracle/simplicity.hpp"
#include "support/grid.hpp"
#include "transect/transect.hpp"

// On any raster, lines are simple and apart, bands are valid and tile the cells, streaming changes
// no vertex, and a baked image's pieces cover its outlines.
namespace transect::fuzz {
namespace {

using test::infinity;

const Context& context() {
  static const Context one_thread = Context::cpu(1);
  return one_thread;
}

/// Mostly few small values, so that samples equal levels; else their neighbours, and extremes.
template <class T>
T sample_from(Choices& choices) {
  using Limits = std::numeric_limits<T>;
  const int choice = choices.below(256);
  const auto small = static_cast<T>(choice % 8);
  if (choice < 192) return small;
  if constexpr (std::is_integral_v<T>) {
    return choice < 224 ? Limits::max() - small : Limits::lowest() + small;
  } else {
    if (choice < 240) return std::nextafter(small, static_cast<T>(choice < 216 ? -1 : 9));
    const T extremes[] = {Limits::quiet_NaN(), Limits::infinity(), Limits::max(), Limits::lowest(),
                          Limits::min(),       T{1e20F},           T{-1e9F},      T{2.5F}};
    return extremes[choice % 8];
  }
}

template <class T>
int valid_cells(test::Grid<T>& grid, std::optional<double> nodata) {
  const auto valid = [&](int row, int column) {
    const double value = grid.at(row, column);
    return std::isfinite(value) && value != nodata;
  };
  int count = 0;
  for (int r = 0; r + 1 < grid.rows; ++r) {
    for (int c = 0; c + 1 < grid.columns; ++c) {
      count += valid(r, c) && valid(r, c + 1) && valid(r + 1, c) && valid(r + 1, c + 1);
    }
  }
  return count;
}

template <class T>
void check_streaming(const test::Grid<T>& grid, Raster raster, const std::vector<double>& levels,
                     const Lines& whole, std::size_t memory) {
  raster.samples = static_cast<const T*>(nullptr);
  const auto read = [&](std::int64_t first, std::int64_t count, void* samples) {
    std::copy_n(&grid.samples[first * grid.columns], count * grid.columns,
                static_cast<T*>(samples));
  };
  std::vector<Point<double>> coords;
  const auto keep = [&](const Lines& batch) {
    coords.insert(coords.end(), batch.coords.begin(), batch.coords.end());
  };
  try {
    isolines(context(), RasterSource{raster, read}, levels, keep, {.memory = memory});
    expect(std::ranges::equal(coords, whole.coords), "streaming gives the same vertices");
  } catch (const BudgetTooSmall&) {
    expect(coords.empty(), "a budget is refused at the start");
  }
}

template <class T>
void check_contours(Choices& choices) {
  const int rows = 1 + choices.below(9);
  const int columns = 1 + choices.one_of({0, 1, 2, 3, 4, 5, 6, 7, 17, 33, 62, 63, 129});
  const auto transform = choices.one_of<GeoTransform>(
      {{}, {500, 1, 0, 700, 0, -1}, {9, 0.8, 0.6, -5, 0.6, -0.8}, {4e5, -1, 0, 5e6, 0, 1}});
  const auto nodata = choices.one_of<std::optional<double>>({std::nullopt, 7});
  const std::size_t memory = 64 * choices.one_of({0, 0, 0, 0, 0, 0, 8, 60});
  std::vector<double> levels(1 + choices.below(5));
  for (double& level : levels) level = sample_from<double>(choices);
  std::erase_if(levels, [](double level) { return !std::isfinite(level); });
  auto grid = test::make_grid<T>(rows, columns, [&](int, int) { return sample_from<T>(choices); });
  Raster raster = grid.raster();
  raster.transform = transform;
  raster.nodata = nodata;

  try {
    const Lines lines = isolines(context(), raster, levels);
    expect(oracle::simple_and_disjoint(lines), "lines are simple and apart");
    expect(lines.size() == oracle::isolines(raster, levels).size(), "no line is lost or gained");
    if (memory != 0) check_streaming(grid, raster, levels, lines, memory);

    levels.insert(levels.end(), {-infinity, infinity});
    const Bands bands = isobands(context(), raster, levels);
    const std::string fault = oracle::first_fault(bands);
    expect(fault.empty(), fault);
    expect(std::abs(oracle::total_area(bands) - valid_cells(grid, nodata)) < 1e-4,
           "bands tile the cells");
  } catch (const InvalidInput& error) {
    // Levels may be too close for the output coordinates, but not on a plain grid.
    expect(transform.x0 != 0, error.what());
  }
}

void check_bake(Choices& choices) {
  const int rows = 1 + choices.below(10);
  const int columns = 1 + choices.below(10);
  BakeOptions options{.threshold = choices.one_of({128.0, 1.0, 255.0, 200.0})};
  options.tolerance = choices.one_of({0.5, 0.0, 1.0, 5.0});
  options.max_vertices = choices.one_of({8, 3, 0});
  options.min_thickness = 0;  // Thickened pieces may overlap.
  options.y_up = choices.one_of({false, true});
  std::vector<std::uint8_t> pixels(static_cast<std::size_t>(rows) * columns);
  for (std::uint8_t& pixel : pixels) {
    pixel = static_cast<std::uint8_t>(std::clamp(3 * choices.below(256) - 255, 0, 255));
  }
  const Baked baked = bake(context(), Image{pixels.data(), rows, columns, 1}, options);
  for (const Pieces* polygons : {&baked.outlines, &baked.pieces}) {
    const std::string fault = oracle::first_fault(*polygons);
    expect(fault.empty(), fault);
    expect(oracle::interiors_are_disjoint(*polygons), "baked polygons do not overlap");
  }
  // At each saddle of a hard image, an outline has 2^-16 more.
  expect(std::abs(oracle::total_area(baked.pieces) - oracle::total_area(baked.outlines)) < 2e-3,
         "pieces cover outlines");
}

}  // namespace

void try_input(std::span<const std::uint8_t> bytes) {
  Choices choices(bytes);
  choices.one_of({check_contours<double>, check_contours<float>, check_contours<std::int32_t>,
                  check_contours<std::int16_t>, check_contours<std::uint8_t>, check_bake})(choices);
}

}  // namespace transect::fuzz
