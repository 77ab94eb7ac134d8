#include <filesystem>

#include "cli/commands/clip.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/contour_writer.hpp"
#include "cli/commands/info.hpp"
#include "cli/commands/intersect.hpp"
#include "cli/demo/cave.hpp"
#include "cli/demo/rate.hpp"
#include "cli/demo/sample_data.hpp"
#include "cli/file_error.hpp"
#include "cli/output/text_stream.hpp"
#include "transect/levels.hpp"

// After the cave, each part times a large batch, and draws a small one that a browser can show.
namespace transect::cli {
namespace {

constexpr std::size_t batch_size = 1'000'000;

template <class Step>
void print_rate(Job& job, const std::string& work, std::size_t items, const char* unit,
                const Step& step) {
  Rate rate;
  rate.measure(job, step);
  rate.print_as(work, items, unit);
}

template <class Draw>
void draw_picture(Job& job, const std::filesystem::path& path, const Draw& draw) {
  Destination destination({.path = path, .overwrite = true});
  job.write([&] { draw(destination); });
  print("  picture: " + path.string() + '\n');
}

void show_contours(Job& job, const std::filesystem::path& lines_picture,
                   const std::filesystem::path& bands_picture) {
  constexpr std::int64_t rows = 1200;
  constexpr std::int64_t columns = 1800;
  const std::vector<float> heights = job.read([&] { return island_heights(rows, columns, job); });
  const Raster raster{.samples = heights.data(), .rows = rows, .columns = columns};
  const ValueRange range = value_range(job.context(), raster).value();
  const std::vector<double> levels = levels_at_interval(range, 40);
  print_rate(job,
             "contour " + std::to_string(columns) + " x " + std::to_string(rows) +
                 " float32 samples at " + std::to_string(levels.size()) + " levels",
             heights.size(), "samples",
             [&](const Context& context) { return isolines(context, raster, levels); });

  constexpr std::int64_t coarser = 3;
  const std::vector<float> overview = island_heights(rows / coarser, columns / coarser, job);
  const Raster small{
      .samples = overview.data(), .rows = rows / coarser, .columns = columns / coarser};
  draw_picture(job, lines_picture, [&](Destination& destination) {
    ContourWriter writer({}, levels, nullptr,
                         frame_of(small, "Contour lines of a generated island"), destination);
    writer.write(isolines(job.context(), small, levels));
    writer.finish();
  });
  const std::vector<double> ends = band_levels_at_interval(range, 160);
  draw_picture(job, bands_picture, [&](Destination& destination) {
    ContourWriter writer({.polygonize = true}, ends, nullptr,
                         frame_of(small, "Filled bands of a generated island"), destination);
    writer.write(isobands(job.context(), small, ends));
    writer.finish();
  });
}

void show_pairs(Job& job, const std::filesystem::path& picture) {
  const auto segments = [&](std::size_t count, std::uint32_t seed) {
    return job.read([&] { return scattered_segments(count, 0.16, seed); });
  };
  SegmentInput a = segments(batch_size, 1);
  SegmentInput b = segments(batch_size, 2);
  print_rate(job, "intersect " + std::to_string(batch_size) + " float64 pairs", batch_size, "pairs",
             [&](const Context& context) { return intersect_rows(context, a, b); });

  a = segments(200, 1);
  b = segments(200, 2);
  draw_picture(job, picture, [&](Destination& destination) {
    write_intersections(a, b, intersect_rows(job.context(), a, b), destination);
  });
}

void show_clips(Job& job, const std::filesystem::path& picture) {
  const auto segments = [&](std::size_t count) {
    return job.read([&] { return scattered_segments(count, 0.4, 3); });
  };
  const RingInput hexagon = central_hexagon();
  const ConvexPolygons<double> convex = check_convex(hexagon);
  SegmentInput batch = segments(batch_size);
  print_rate(job, "clip " + std::to_string(batch_size) + " float64 segments to a hexagon",
             batch_size, "segments",
             [&](const Context& context) { return clip_rows(context, batch, convex); });

  batch = segments(400);
  draw_picture(job, picture, [&](Destination& destination) {
    write_clips(batch, hexagon, clip_rows(job.context(), batch, convex), destination);
  });
}

void run_demo(const std::string& folder, Job& job) {
  const std::filesystem::path pictures(folder);
  std::error_code error;
  std::filesystem::create_directories(pictures, error);
  if (error) throw write_error(folder, error.value());
  print_info(job.context());
  const std::string cave_picture = pictures / "demo.svg";
  StagedOutput cave_file(cave_picture, true);
  show_cave(job, cave_file);
  print("  picture: " + cave_picture + '\n');
  show_contours(job, pictures / "demo-contours.svg", pictures / "demo-bands.svg");
  show_pairs(job, pictures / "demo-pairs.svg");
  show_clips(job, pictures / "demo-clips.svg");
}

}  // namespace

void add_demo(Program& program) {
  struct Options {
    std::string folder = "demo";
    bool overwrite = false;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command = program.add("demo", "Sample pictures and measured rates",
                                  [options](Job& job) { run_demo(options->folder, job); });
  command.add_option("DIR", options->folder, "Where the pictures go")->capture_default_str();
  command.add_flag("--overwrite", options->overwrite,
                   "Implied: the demo replaces its own pictures");
}

}  // namespace transect::cli
