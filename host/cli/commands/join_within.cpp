#include "cli/commands/join_within.hpp"

#include <vector>

#include "cli/commands/segment_rows.hpp"
#include "cli/commands/source_columns.hpp"
#include "cli/output/palette.hpp"
#include "cli/output/text_stream.hpp"
#include "cli/run/paging.hpp"
#include "transect/walls.hpp"

namespace transect::cli {
namespace {

void write_near_pairs(const Context& context, const SegmentInput& a, const SegmentInput& b,
                      std::span<const Match> pairs, FeatureWriter& writer) {
  std::vector<Segment<double>> queries;
  std::vector<Segment<double>> items;
  for (const auto [query, item] : pairs) {
    queries.push_back(a[query]);
    items.push_back(b[item]);
  }
  Buffer<double> distances(pairs.size());
  segment_distances(context, queries, items, distances);

  std::vector<Value> values;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [query, item] = pairs[i];
    values = {integer_value(query), integer_value(item), distances[i]};
    add_source_values(values, a.source, query);
    add_source_values(values, b.source, item);
    const std::array ends = ends_of(queries[i]);
    if (a.are_points) {
      writer.write(values, {GeometryKind::point, std::span(ends).first(1)}, {palette::answer, 5});
    } else {
      writer.write(values, {GeometryKind::line, ends}, {palette::answer, 2});
    }
  }
}

}  // namespace

void join_within(const TableFile& a_file, const TableFile& b_file, double distance, bool count,
                 Destination& destination, Job& job) {
  const bool alone = b_file.path.empty();
  const auto inputs =
      job.read_both([&] { return read_segments_or_points(a_file); },
                    [&] { return alone ? SegmentInput{} : read_segments_or_points(b_file); });
  const SegmentInput& a = inputs.first;
  const SegmentInput& other = inputs.second;
  const SegmentInput& b = alone ? a : other;
  const Schema schema =
      answer_schema("pairs", a.are_points ? GeometryKind::point : GeometryKind::line,
                    distance_fields(), {"a", a.source}, {"b", b.source});
  const auto walls = job.build([&](const Context& context) { return Walls(context, b.view()); });
  const auto for_each_batch = [&](const auto& use) {
    for_each_page(
        job, walls, a.size(), destination,
        [&](const Walls<double>& index, const Page& page) {
          return index.within(a.view(), distance, page);
        },
        [&](const Matches<>& found) { use(wanted_pairs(found, alone)); });
  };

  if (count) {
    std::uint64_t total = 0;
    for_each_batch([&](std::span<const Match> pairs) { total += pairs.size(); });
    return print(std::to_string(total) + '\n');
  }
  const auto writer = job.write([&] { return open_over_both(destination, schema, a, other); });
  for_each_batch(
      [&](std::span<const Match> pairs) { write_near_pairs(job.context(), a, b, pairs, *writer); });
  job.write([&] { writer->finish(); });
}

}  // namespace transect::cli
