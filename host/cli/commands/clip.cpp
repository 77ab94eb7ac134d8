#include "cli/commands/clip.hpp"

#include <algorithm>
#include <numeric>

#include "cli/commands/commands.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/file_error.hpp"
#include "cli/output/palette.hpp"
#include "cli/run/paging.hpp"
#include "transect/clip.hpp"
#include "transect/polygon_index.hpp"

namespace transect::cli {
namespace {

struct ClipOptions {
  TableFile segments{};
  std::string polygons;
  bool all = false;
};

Schema clip_schema(const Source& segments, const Source& polygons) {
  return answer_schema("clips", GeometryKind::line,
                       {{"segment", FieldType::integer},
                        {"polygon", FieldType::integer},
                        {"hit", FieldType::integer},
                        {"t_enter", FieldType::real},
                        {"t_exit", FieldType::real},
                        {"edge_enter", FieldType::integer},
                        {"edge_exit", FieldType::integer}},
                       {"segment", segments}, {"polygon", polygons});
}

Value hit_value(ClipStatus status) {
  if (status == ClipStatus::invalid) return "invalid";
  return integer_value(status == ClipStatus::hit ? 1 : 0);
}

/// Writes a row for each pair of a segment and a polygon.
class ClipWriter {
 public:
  /// Progress is shown if the number of rows is given.
  ClipWriter(const SegmentInput& segments, const RingInput& polygons, Destination& destination,
             std::size_t rows = 0)
      : segments_(segments), polygons_(polygons.source) {
    Frame frame{.title = segments.source.path + " and " + polygons_.path};
    include_all(frame, segments);
    frame.include(polygons.coords);
    writer_ = destination.open(clip_schema(segments.source, polygons_), frame, rows);
    for (std::size_t i = 0; i < polygons.size(); ++i) {
      writer_->sketch(polygons[i], {palette::first_input, 2});
    }
    sketch_all(*writer_, segments, {palette::faint});
  }

  void write(std::size_t segment, std::size_t polygon, const Clip<double>& result) {
    const bool hit = result.status == ClipStatus::hit;
    const auto edge = [&](std::int64_t number) { return hit ? Value{number} : Value{}; };
    values_ = {integer_value(segment),     integer_value(polygon),    hit_value(result.status),
               real_value(result.t_enter), real_value(result.t_exit), edge(result.edge_enter),
               edge(result.edge_exit)};
    add_source_values(values_, segments_.source, segment);
    add_source_values(values_, polygons_, polygon);
    const Segment<double> whole = segments_[segment];
    const std::array part =
        hit ? std::array{point_at(whole, result.t_enter), point_at(whole, result.t_exit)}
            : ends_of(whole);
    writer_->write(values_, {GeometryKind::line, part},
                   hit ? Pen{palette::answer, 2} : Pen{palette::faint});
  }
  void finish() { writer_->finish(); }

 private:
  const SegmentInput& segments_;
  const Source& polygons_;
  std::unique_ptr<FeatureWriter> writer_;
  std::vector<Value> values_;
};

void clip_to_all(const SegmentInput& segments, const RingInput& polygons, Destination& destination,
                 Job& job) {
  const ConvexPolygons<double> convex = job.read([&] { return check_convex(polygons); });
  ClipWriter writer = job.write([&] { return ClipWriter(segments, polygons, destination); });
  const auto index =
      job.build([&](const Context& context) { return ConvexIndex<double>(context, convex); });
  for_each_page(
      job, index, segments.size(), destination,
      [&](const ConvexIndex<double>& built, const Page& page) {
        return built.clip(segments.view(), page);
      },
      [&](const MatchesWith<Clip<double>>& found) {
        for (std::size_t i = 0; i < found.pairs.size(); ++i) {
          writer.write(found.pairs[i].query, found.pairs[i].item, found.records[i]);
        }
      });
  job.write([&] { writer.finish(); });
}

void run_clip(const ClipOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both(
      [&] { return (options.all ? read_valid_segments : read_segments)(options.segments); },
      [&] { return read_single_rings(options.polygons); });
  const SegmentInput& segments = inputs.first;
  const RingInput& polygons = inputs.second;
  if (options.all) return clip_to_all(segments, polygons, destination, job);
  if (polygons.size() != 1 && polygons.size() != segments.size()) {
    throw FileError(
        options.polygons,
        "has " + std::to_string(polygons.size()) + " polygons and " + options.segments.path +
            " has " + std::to_string(segments.size()) +
            " segments, but clip needs one for all or one for each, unless you add --all");
  }
  const ConvexPolygons<double> convex = job.read([&] { return check_convex(polygons); });
  const auto results =
      job.compute([&](const Context& context) { return clip_rows(context, segments, convex); });
  job.write([&] { write_clips(segments, polygons, results, destination); });
}

}  // namespace

void add_clip(Program& program) {
  auto [command, options] = program.add("clip", "Clip segments to convex polygons", run_clip);
  add_segments_input(command, "SEGMENTS", "segment", options.segments);
  command
      .add_option("POLYGONS", options.polygons,
                  "A layer of one polygon, or of one for each segment")
      ->required();
  command.add_flag("--all", options.all, "A row for every polygon that each segment hits");
}

ConvexPolygons<double> check_convex(const RingInput& polygons) {
  try {
    return {polygons.coords, polygons.offsets};
  } catch (const InvalidInput& error) {
    throw FileError(polygons.source.path, error.what());
  }
}

Buffer<Clip<double>> clip_rows(const Context& context, const SegmentInput& segments,
                               const ConvexPolygons<double>& polygons) {
  Buffer<Clip<double>> results(segments.size());
  if (polygons.size() == 1) {
    clip(context, segments.view(), polygons, results);
  } else {
    Buffer<std::uint32_t> which(segments.size());
    std::iota(which.begin(), which.end(), 0U);
    clip(context, segments.view(), polygons, which, results);
  }
  return results;
}

void write_clips(const SegmentInput& segments, const RingInput& polygons,
                 std::span<const Clip<double>> results, Destination& destination) {
  ClipWriter writer(segments, polygons, destination, results.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    writer.write(i, polygons.size() == 1 ? 0 : i, results[i]);
  }
  writer.finish();
  note_invalid_rows(std::ranges::count(results, ClipStatus::invalid, &Clip<double>::status));
}

}  // namespace transect::cli
