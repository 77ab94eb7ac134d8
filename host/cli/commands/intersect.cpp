#include "cli/commands/intersect.hpp"

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/output/palette.hpp"
#include "transect/pairs.hpp"

namespace transect::cli {
namespace {

struct IntersectOptions {
  TableFile a{};
  TableFile b{};
};

void run_intersect(const IntersectOptions& options, Destination& destination, Job& job) {
  const auto inputs = job.read_both([&] { return read_segments(options.a); },
                                    [&] { return read_segments(options.b); });
  const SegmentInput& a = inputs.first;
  const SegmentInput& b = inputs.second;
  require_as_many(a, b, "intersect");
  const auto results =
      job.compute([&](const Context& context) { return intersect_rows(context, a, b); });
  job.write([&] { write_intersections(a, b, results, destination); });
}

}  // namespace

void add_intersect(Program& program) {
  auto [command, options] =
      program.add("intersect", "How segment i of A meets segment i of B", run_intersect);
  add_segments_input(command, "A", "a", options.a);
  add_segments_input(command, "B", "b", options.b, "As many segments again");
}

std::vector<Field> pair_fields() {
  return {{"a", FieldType::integer},   {"b", FieldType::integer}, {"relation", FieldType::text},
          {"lambda", FieldType::real}, {"mu", FieldType::real},   {"on_ab", FieldType::text},
          {"on_cd", FieldType::text}};
}

void set_pair_values(std::vector<Value>& values, std::size_t a, std::size_t b,
                     const Intersection<double>& result) {
  values = {integer_value(a),          integer_value(b),      name(result.relation),
            real_value(result.lambda), real_value(result.mu), name(result.on_ab),
            name(result.on_cd)};
}

Buffer<Intersection<double>> intersect_rows(const Context& context, const SegmentInput& a,
                                            const SegmentInput& b) {
  Buffer<Intersection<double>> results(a.size());
  intersect(context, a.view(), b.view(), results);
  return results;
}

void write_intersections(const SegmentInput& a, const SegmentInput& b,
                         std::span<const Intersection<double>> results, Destination& destination) {
  Frame frame{.title = a.source.path + " and " + b.source.path};
  include_all(frame, a);
  include_all(frame, b);
  const Schema schema = answer_schema("intersections", GeometryKind::line, pair_fields(),
                                      {"a", a.source}, {"b", b.source});
  const auto writer = destination.open(schema, frame, results.size());

  std::vector<Value> values;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Intersection<double>& result = results[i];
    set_pair_values(values, i, i, result);
    add_source_values(values, a.source, i);
    add_source_values(values, b.source, i);

    const bool meet = relations::meet.contains(result.relation);
    writer->sketch({GeometryKind::line, ends_of(b[i])},
                   {meet ? palette::second_input : palette::faint, 1.5});
    writer->write(values, {GeometryKind::line, ends_of(a[i])},
                  {meet ? palette::first_input : palette::faint, 1.5});
    if (meet) {
      const std::array common{point_at(a[i], result.lambda), point_at(a[i], result.lambda_last)};
      writer->sketch({GeometryKind::line, common}, {palette::answer, 6});
    }
  }
  writer->finish();
  note_invalid_rows(
      std::ranges::count(results, Relation::invalid, &Intersection<double>::relation));
}

}  // namespace transect::cli
