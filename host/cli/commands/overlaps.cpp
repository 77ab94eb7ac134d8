#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/input/shape_input.hpp"
#include "cli/output/palette.hpp"
#include "cli/run/paging.hpp"
#include "transect/polygon_index.hpp"

namespace transect::cli {
namespace {

struct OverlapsOptions {
  TableFile a{};
  TableFile b{};  ///< Empty to compare A with itself.
  Fill fill = Fill::even_odd;
};

/// Each feature as one polygon. A line becomes a ring that goes there and back, which encloses
/// nothing; so lines can be indexed too, and a feature of several gives each pair once.
class AsPolygons {
 public:
  AsPolygons(const ShapeInput& input, Fill fill) : view_(input.features().filled(fill)) {
    if (input.kind != GeometryKind::line) return;
    for (std::size_t i = 0; i + 1 < input.ring_offsets.size(); ++i) {
      const auto line = view_.coords.subspan(input.ring_offsets[i],
                                             input.ring_offsets[i + 1] - input.ring_offsets[i]);
      coords_.insert(coords_.end(), line.begin(), line.end());
      if (line.size() > 2) coords_.insert(coords_.end(), line.rbegin() + 1, line.rend() - 1);
      ring_offsets_.push_back(std::ssize(coords_));
    }
    view_ = {coords_, ring_offsets_, input.feature_offsets};
  }
  AsPolygons(const AsPolygons&) = delete;
  AsPolygons& operator=(const AsPolygons&) = delete;

  [[nodiscard]] const PolygonView& view() const { return view_; }

 private:
  std::vector<Point<double>> coords_;
  std::vector<std::int64_t> ring_offsets_{0};
  PolygonView view_;
};

void run_overlaps(const OverlapsOptions& options, Destination& destination, Job& job) {
  const bool alone = options.b.path.empty();
  const auto inputs =
      job.read_both([&] { return read_outlines(options.a); },
                    [&] { return alone ? ShapeInput{} : read_outlines(options.b); });
  const ShapeInput& a = inputs.first;
  const ShapeInput& other = inputs.second;
  const ShapeInput& b = alone ? a : other;
  Schema schema =
      answer_schema("overlaps", a.kind, {{"a", FieldType::integer}, {"b", FieldType::integer}},
                    {"a", a.source}, {"b", b.source});
  schema.multi = a.has_multi();
  const auto writer = job.write([&] {
    Frame frame{.title = alone ? options.a.path : options.a.path + " and " + options.b.path};
    frame.include(a.coords);
    frame.include(other.coords);
    auto opened = destination.open(schema, frame);
    for (std::size_t i = 0; i < other.size(); ++i)
      opened->sketch(other.feature(i), {palette::second_input});
    for (std::size_t i = 0; i < a.size(); ++i) opened->sketch(a.feature(i), {palette::first_input});
    return opened;
  });

  const auto index = job.build([&](const Context& context) {
    return PolygonIndex<>(context, AsPolygons(b, options.fill).view());
  });
  const AsPolygons queries(a, options.fill);
  std::vector<Value> values;
  for_each_page(
      job, index, a.size(), destination,
      [&](const PolygonIndex<>& built, const Page& page) {
        return built.join(queries.view(), page);
      },
      [&](const Matches<>& found) {
        for (const auto [query, item] : wanted_pairs(found, alone)) {
          values = {integer_value(query), integer_value(item)};
          add_source_values(values, a.source, query);
          add_source_values(values, b.source, item);
          writer->write(values, a.feature(query), {palette::answer, 1.5});
        }
      });
  job.write([&] { writer->finish(); });
}

}  // namespace

void add_overlaps(Program& program) {
  auto [command, options] = program.add(
      "overlaps", "Every pair of lines or polygons that have a common point", run_overlaps);
  add_segments_input(command, "A", "a", options.a);
  add_optional_b(command, options.b, "Other shapes; by default, A is compared with itself");
  add_fill_option(command, options.fill);
}

}  // namespace transect::cli
