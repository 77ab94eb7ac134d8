#pragma once

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "polygon/rings.hpp"
#include "runtime/workers.hpp"
#include "transect/error.hpp"
#include "transect/lines_view.hpp"

// Checking a batch, and sharing it out among threads.
namespace transect::polygon {

/// Throws `InvalidInput` for what `PolygonView` rules out.
void check(const PolygonView& polygons);
/// The part of that which reads no coordinate.
void check_offsets(const PolygonView& polygons);
void check_lines(const Rings& lines);
[[nodiscard]] bool all_in_range(Path points);
/// Refuses the first point that is out of range, calling it `name(i)`.
template <class Name>
void check_vertices(Path points, const Name& name) {
  if (all_in_range(points)) return;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (rules::valid(points[i])) continue;
    throw InvalidInput(std::string(name(i)) +
                       " has a coordinate that is NaN, infinite or out of range");
  }
}

/// Checked lines, as polygons of one ring each.
class LinesAsRings {
 public:
  explicit LinesAsRings(const LinesView& lines);
  [[nodiscard]] PolygonView view() const { return {lines_.coords, lines_.offsets, each_}; }

 private:
  LinesView lines_;
  Buffer<std::int64_t> each_;
};

/// For work that needs no scratch memory, or has no output.
struct Nothing {};

/// Scratch that shares out work of its own is given the workers.
template <class Scratch>
Scratch new_scratch(const Workers& workers) {
  if constexpr (std::is_aggregate_v<Scratch> || !std::is_constructible_v<Scratch, const Workers&>) {
    return Scratch();
  } else {
    return Scratch(workers);
  }
}

/// Calls `work(scratch, output, i)` for each of `count` items, whose sizes are `vertices(i)`.
/// Returns outputs that hold consecutive items or none, in order. The first item's failure is
/// rethrown, after its `noun` and number if it has a noun.
template <class Scratch, class Output, class Vertices, class Work>
std::vector<Output> for_each_item(const Workers& workers, std::size_t count,
                                  const Vertices& vertices, const char* noun, const Work& work) {
  constexpr std::size_t vertices_per_task = 4096;
  // Where one thread takes them, so that the output is large enough for pages that are used again.
  constexpr std::size_t tasks_per_output = 128;
  Array<std::size_t> starts{0};
  for (std::size_t i = 0, sum = 0; i < count; ++i) {
    sum += vertices(i);
    if (sum < vertices_per_task && i + 1 < count) continue;
    starts.push_back(i + 1);
    sum = 0;
  }
  std::vector<Output> outputs(starts.size() - 1);
  std::mutex mutex;
  std::size_t first_refused = count;
  std::string refusal;
  workers.for_ranges(outputs.size(), 1, [&](std::size_t first, std::size_t last) {
    auto scratch = new_scratch<Scratch>(workers);
    for (std::size_t task = first; task < last; ++task) {
      std::size_t i = starts[task];
      Output& output = outputs[std::max(first, task - task % tasks_per_output)];
      try {
        for (; i < starts[task + 1]; ++i) work(scratch, output, i);
      } catch (const InvalidInput& error) {
        const std::scoped_lock lock(mutex);
        if (i < first_refused) {
          refusal = (noun == nullptr ? "" : noun + (" " + std::to_string(i)) + " ") + error.what();
          first_refused = i;
        }
        return;
      }
    }
  });
  if (!refusal.empty()) throw InvalidInput(refusal);
  return outputs;
}

/// The same for a batch of polygons, which this checks.
template <class Scratch, class Output, class Work>
std::vector<Output> for_each_polygon(const Workers& workers, const PolygonView& polygons,
                                     const Work& work) {
  check(polygons);
  const auto vertices = [&](std::size_t i) { return rings_of(polygons, i).vertices().size(); };
  return for_each_item<Scratch, Output>(workers, polygons.size(), vertices, "polygon", work);
}

/// One value for each polygon: `measure(scratch, rings)`.
template <class Scratch, class Measure>
auto for_each_value(const Workers& workers, const PolygonView& polygons, const Measure& measure) {
  Buffer<std::invoke_result_t<Measure, Scratch&, Rings>> values(polygons.size());
  for_each_polygon<Scratch, Nothing>(workers, polygons,
                                     [&](Scratch& scratch, Nothing&, std::size_t i) {
                                       values[i] = measure(scratch, rings_of(polygons, i));
                                     });
  return values;
}

/// The same for a `measure(rings, i)` that only reads the vertices. Each run of polygons is checked
/// just before, so that it comes from memory once.
template <class Measure>
auto read_each(const Workers& workers, const PolygonView& polygons, const Measure& measure) {
  check_offsets(polygons);
  constexpr std::size_t vertices_per_run = 1024;  // Half of a first-level cache.
  const std::size_t vertices = rings_of(polygons, 0, polygons.size()).vertices().size();
  const std::size_t run = 1 + polygons.size() * vertices_per_run / (vertices + 1);
  Buffer<std::invoke_result_t<Measure, Rings, std::size_t>> values(polygons.size());
  workers.for_ranges(polygons.size(), 32 * run, [&](std::size_t i, std::size_t last) {
    while (i < last) {
      const std::size_t end = std::min(i + run, last);
      // This names the batch's first bad vertex, whichever thread comes to one.
      if (!all_in_range(rings_of(polygons, i, end).vertices())) check(polygons);
      for (; i < end; ++i) values[i] = measure(rings_of(polygons, i), i);
    }
  });
  return values;
}

}  // namespace transect::polygon
