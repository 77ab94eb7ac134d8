#include <algorithm>
#include <cmath>

#include "cli/commands/commands.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/output/palette.hpp"
#include "transect/pairs.hpp"

namespace transect::cli {
namespace {

struct DistancesOptions {
  TableFile a{};
  TableFile b{};
};

void run_distances(const DistancesOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both([&] { return read_segments(options.a); },
                                    [&] { return read_segments(options.b); });
  const SegmentInput& a = inputs.first;
  const SegmentInput& b = inputs.second;
  require_as_many(a, b, "distances");
  const Schema schema = answer_schema("distances", GeometryKind::line, distance_fields(),
                                      {"a", a.source}, {"b", b.source});
  const auto distances = job.compute([&](const Context& context) {
    Buffer<double> found(a.size());
    segment_distances(context, a.view(), b.view(), found);
    return found;
  });

  job.write([&] {
    Frame frame{.title = a.source.path + " and " + b.source.path};
    include_all(frame, a);
    include_all(frame, b);
    const auto writer = destination.open(schema, frame, a.size());
    sketch_all(*writer, b, {palette::second_input, 1.5});
    std::vector<Value> values;
    for (std::size_t i = 0; i < a.size(); ++i) {
      values = {integer_value(i), integer_value(i), real_value(distances[i])};
      add_source_values(values, a.source, i);
      add_source_values(values, b.source, i);
      writer->write(values, {GeometryKind::line, ends_of(a[i])},
                    {distances[i] == 0 ? palette::answer : palette::first_input, 1.5});
    }
    writer->finish();
  });
  note_invalid_rows(std::ranges::count_if(distances, [](double d) { return std::isnan(d); }));
}

}  // namespace

void add_distances(Program& program) {
  auto [command, options] =
      program.add("distances", "The distance from segment i of A to segment i of B", run_distances);
  add_segments_input(command, "A", "a", options.a);
  add_segments_input(command, "B", "b", options.b, "As many segments again");
}

}  // namespace transect::cli
