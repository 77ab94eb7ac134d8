#include <array>
#include <optional>

#include "cli/commands/commands.hpp"
#include "cli/commands/intersect.hpp"
#include "cli/commands/join_within.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/output/palette.hpp"
#include "cli/output/text_stream.hpp"
#include "cli/run/paging.hpp"
#include "transect/walls.hpp"

namespace transect::cli {
namespace {

constexpr const char* relation_words = "cross|touch|overlap|shared_end|t_junction|recast|classic";
constexpr std::array<RelationMask, 7> relation_masks{
    Relation::cross,      relations::touch,  Relation::overlap, Relation::shared_end,
    Relation::t_junction, relations::recast, relations::classic};

struct JoinCommandOptions {
  TableFile a{};
  TableFile b{};  ///< Empty to join A with itself.
  std::optional<RelationMask> relations{};
  std::optional<double> within{};
  bool count = false;
};

Schema join_schema(const Source& a, const Source& b) {
  std::vector<Field> fields = pair_fields();
  fields.insert(fields.end(), {{"x", FieldType::real}, {"y", FieldType::real}});
  return answer_schema("pairs", GeometryKind::point, fields, {"a", a}, {"b", b});
}

Point<double> first_common_point(const Segment<double>& ab, const Segment<double>& cd,
                                 const Intersection<double>& meeting) {
  // A parameter is exactly 0 or 1 at an end, and so the point is exact there.
  const bool at_end_of_cd = meeting.relation != Relation::cross &&
                            (meeting.mu == 0 || meeting.mu == 1) && meeting.lambda != 0 &&
                            meeting.lambda != 1;
  return at_end_of_cd ? point_at(cd, meeting.mu) : meeting_point(ab, meeting.lambda, cd);
}

void write_pairs(const SegmentInput& a, const SegmentInput& b,
                 const MatchesWith<Intersection<double>>& found, FeatureWriter& writer) {
  std::vector<Value> values;
  for (std::size_t i = 0; i < found.pairs.size(); ++i) {
    const auto [query, item] = found.pairs[i];
    const std::array point{first_common_point(a[query], b[item], found.records[i])};
    set_pair_values(values, query, item, found.records[i]);
    values.insert(values.end(), {point[0].x, point[0].y});
    add_source_values(values, a.source, query);
    add_source_values(values, b.source, item);
    writer.write(values, {GeometryKind::point, point}, {palette::answer, 4});
  }
}

void run_join(const JoinCommandOptions& options, Destination& destination, Job& job) {
  if (options.within)
    return join_within(options.a, options.b, *options.within, options.count, destination, job);
  const bool alone = options.b.path.empty();
  const auto inputs =
      job.read_both([&] { return read_valid_segments(options.a); },
                    [&] { return alone ? SegmentInput{} : read_valid_segments(options.b); });
  const SegmentInput& a = inputs.first;
  const SegmentInput& other = inputs.second;
  const SegmentInput& b = alone ? a : other;
  const Schema schema = join_schema(a.source, b.source);
  const RelationMask mask = options.relations.value_or(relations::meet);
  const auto walls = job.build([&](const Context& context) { return Walls(context, b.view()); });

  if (options.count) {
    const std::uint64_t count = job.query(walls, [&](const Walls<double>& index) {
      return alone ? index.self_count(mask) : index.count(a.view(), mask);
    });
    return print(std::to_string(count) + '\n');
  }

  const auto writer = job.write([&] { return open_over_both(destination, schema, a, other); });
  for_each_page(
      job, walls, a.size(), destination,
      [&](const Walls<double>& index, const Page& page) {
        const JoinOptions wanted{.relations = mask, .intersections = true, .page = page};
        return alone ? index.self_join(wanted) : index.join(a.view(), wanted);
      },
      [&](const auto& found) { write_pairs(a, b, found, *writer); });
  job.write([&] { writer->finish(); });
}

}  // namespace

void add_join(Program& program) {
  auto [command, options] =
      program.add("join", "Every pair of segments that meet, or are near", run_join);
  add_segments_input(command, "A", "a", options.a);
  add_optional_b(command, options.b, "Other segments; by default, A is joined with itself");
  command.add_option("--relations")
      ->description(std::string("Only pairs that meet in these ways: ") + relation_words)
      ->type_name("A,B")
      ->delimiter(',')
      ->take_all()
      ->transform(one_of(relation_words))
      ->each([&mask = options.relations](const std::string& place) {
        mask = mask.value_or(RelationMask()) | relation_masks[std::stoul(place)];
      });
  command
      .add_option("--within", options.within, "Pairs at most this far apart; A and B may be points")
      ->transform(non_negative_number())
      ->excludes(command.get_option("--relations"));
  command.add_flag("--count", options.count, "Print just the number of pairs")
      ->excludes(command.get_option("--output"))
      ->excludes(command.get_option("--format"));
}

}  // namespace transect::cli
