#include <array>

#include "cli/commands/commands.hpp"
#include "cli/commands/derived_layer.hpp"
#include "cli/commands/feature_classes.hpp"

namespace transect::cli {
namespace {

struct InspectOptions {
  std::string input{};
};

struct ClassColumn {
  const char* name;
  bool Classes::* holds;
};

constexpr std::array<ClassColumn, 8> class_columns{{{"degenerate", &Classes::degenerate},
                                                    {"triangle", &Classes::triangle},
                                                    {"convex", &Classes::convex},
                                                    {"monotone", &Classes::monotone},
                                                    {"concave", &Classes::concave},
                                                    {"simple", &Classes::simple},
                                                    {"weakly_simple", &Classes::weakly_simple},
                                                    {"self_crossing", &Classes::self_crossing}}};

struct Findings {
  Buffer<double> areas;
  Buffer<Winding> windings;
  Buffer<Classes> classes;
};

void write_findings(const ShapeInput& input, const Findings& found, Destination& destination) {
  std::vector<Field> fields{{"area", FieldType::real}, {"winding", FieldType::integer}};
  for (const ClassColumn& column : class_columns)
    fields.push_back({column.name, FieldType::integer});
  fields.insert(fields.end(), {{"crossing_x", FieldType::real}, {"crossing_y", FieldType::real}});
  DerivedLayer layer("polygons", input, fields, DerivedLayer::features_of(input), destination);
  std::vector<Value> values;
  for (std::size_t i = 0; i < found.areas.size(); ++i) {
    const Classes& is = found.classes[i];
    values = {found.areas[i], static_cast<std::int64_t>(found.windings[i])};
    for (const ClassColumn& column : class_columns)
      values.push_back(integer_value(is.*column.holds ? 1 : 0));
    values.insert(values.end(), {real_value(is.crossing.x), real_value(is.crossing.y)});
    layer.write(i, input.feature(i), values);
  }
  layer.finish();
}

void run_inspect(const InspectOptions& options, Destination& destination, Job& job) {
  const ShapeInput input =
      job.read([&] { return read_polygons(options.input, Keeps::empty_features_z_and_m); });
  const Findings found = job.compute_on_cpu([&](const Context& context) {
    return Findings{areas(context, input.features()), feature_windings(context, input),
                    feature_classes(context, input)};
  });
  job.write([&] { write_findings(input, found, destination); });
}

}  // namespace

void add_inspect(Program& program) {
  auto [command, options] =
      program.add("inspect", "The area, winding and classes of polygons", run_inspect);
  command.add_option("IN", options.input, layer_help)->required();
}

}  // namespace transect::cli
