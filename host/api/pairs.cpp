#include "transect/pairs.hpp"

#include <array>

#include "api/lengths.hpp"
#include "backend/context_state.hpp"
#include "cpu/batch.hpp"

namespace transect {
namespace {

template <class T, Memory Where, class Record>
rules::PairBatch<T, Record> checked_batch(const BasicSegments<T, Where>& ab,
                                          const BasicSegments<T, Where>& cd, Record* out,
                                          std::size_t out_size) {
  detail::require_length(ab.size(), cd.size(), "to pair them with");
  detail::require_length(ab.size(), out_size, "places for results");
  return {ab.columns(), cd.columns(), out, out_size};
}

template <class T, class Record>
void run(const Context& context, const Segments<T>& ab, const Segments<T>& cd,
         std::span<Record> out) {
  const rules::PairBatch<T, Record> batch = checked_batch(ab, cd, out.data(), out.size());
  detail::ContextState& state = context.state();
  const auto size = static_cast<double>(batch.size);
  constexpr double seconds_each = (sizeof(Record) == 1 ? 0.3e-9 : 0.7e-9) * sizeof(T);
  state.run_host_job(
      {size * seconds_each, size * (2 * sizeof(Segment<T>) + sizeof(Record)), 3},
      [&] { cpu::run(state.workers(), batch); },
      [&] {
        const std::array inputs{detail::host_column(ab), detail::host_column(cd)};
        state.bus().run_in_chunks(
            batch.size, inputs, batch.out, sizeof(Record),
            [](detail::Gpu& gpu, const detail::Chunk& chunk) {
              gpu.run(rules::PairBatch<T, Record>{chunk.segments<T>(0), chunk.segments<T>(1),
                                                  static_cast<Record*>(chunk.out), chunk.size});
            });
      });
}

template <class T, class Record>
void run(const Context& context, const DeviceSegments<T>& ab, const DeviceSegments<T>& cd,
         DeviceSpan<Record> out) {
  const rules::PairBatch<T, Record> batch = checked_batch(ab, cd, out.data(), out.size());
  context.state().use_gpu().run(batch);
}

}  // namespace

std::string_view name(Relation relation) {
  return std::array{"disjoint", "cross", "touch", "touch", "overlap", "invalid"}.at(
      static_cast<std::size_t>(relation));
}

std::string_view name(Place place) {
  return std::array{"none", "before", "start", "inside", "end", "after"}.at(
      static_cast<std::size_t>(place));
}

void classify(const Context& context, const Segments<float>& ab, const Segments<float>& cd,
              std::span<Relation> out) {
  run(context, ab, cd, out);
}
void classify(const Context& context, const Segments<double>& ab, const Segments<double>& cd,
              std::span<Relation> out) {
  run(context, ab, cd, out);
}
void classify(const Context& context, const DeviceSegments<float>& ab,
              const DeviceSegments<float>& cd, DeviceSpan<Relation> out) {
  run(context, ab, cd, out);
}
void classify(const Context& context, const DeviceSegments<double>& ab,
              const DeviceSegments<double>& cd, DeviceSpan<Relation> out) {
  run(context, ab, cd, out);
}

void intersect(const Context& context, const Segments<float>& ab, const Segments<float>& cd,
               std::span<Intersection<float>> out) {
  run(context, ab, cd, out);
}
void intersect(const Context& context, const Segments<double>& ab, const Segments<double>& cd,
               std::span<Intersection<double>> out) {
  run(context, ab, cd, out);
}
void intersect(const Context& context, const DeviceSegments<float>& ab,
               const DeviceSegments<float>& cd, DeviceSpan<Intersection<float>> out) {
  run(context, ab, cd, out);
}
void intersect(const Context& context, const DeviceSegments<double>& ab,
               const DeviceSegments<double>& cd, DeviceSpan<Intersection<double>> out) {
  run(context, ab, cd, out);
}

void segment_distances(const Context& context, const Segments<float>& ab, const Segments<float>& cd,
                       std::span<float> out) {
  run(context, ab, cd, out);
}
void segment_distances(const Context& context, const Segments<double>& ab,
                       const Segments<double>& cd, std::span<double> out) {
  run(context, ab, cd, out);
}
void segment_distances(const Context& context, const DeviceSegments<float>& ab,
                       const DeviceSegments<float>& cd, DeviceSpan<float> out) {
  run(context, ab, cd, out);
}
void segment_distances(const Context& context, const DeviceSegments<double>& ab,
                       const DeviceSegments<double>& cd, DeviceSpan<double> out) {
  run(context, ab, cd, out);
}

}  // namespace transect
