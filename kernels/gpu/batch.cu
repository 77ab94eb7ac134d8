#include "kernels/gpu/aligned_access.hpp"
#include "kernels/gpu/device.hpp"
#include "kernels/queries/queries.hpp"
#include "transect/rules/pair_distance.hpp"

namespace transect::TRANSECT_EXECUTOR {
namespace {

// The rare exact path would take up to 96 registers from every thread. Each cap here leaves the
// first filter all that it needs, so that only the later paths spill.

template <class T>
void run_batch(Executor& executor, const rules::PairBatch<T, Relation>& batch) {
  const SegmentReader<T> ab(batch.ab);
  const SegmentReader<T> cd(batch.cd);
  Relation* out = batch.out;
  for_each<sizeof(T) == 4 ? 40 : 64>(executor, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    out[i] = rules::classify<rules::cheapest<T>>(ab[i], cd[i]);
  });
}

template <class T>
void run_batch(Executor& executor, const rules::PairBatch<T, Intersection<T>>& batch) {
  const SegmentReader<T> ab(batch.ab);
  const SegmentReader<T> cd(batch.cd);
  const RecordWriter<Intersection<T>> write(batch.out);
  for_each<64>(executor, batch.size,
               [=] TRANSECT_STEP(std::size_t i) { write(i, rules::intersect(ab[i], cd[i])); });
}

template <class T>
void run_batch(Executor& executor, const rules::PairBatch<T, T>& batch) {
  const SegmentReader<T> ab(batch.ab);
  const SegmentReader<T> cd(batch.cd);
  T* out = batch.out;
  for_each<64>(executor, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    const T distance = rules::try_distance(ab[i], cd[i]);
    out[i] = distance == rules::undecided ? rules::distance_exactly(ab[i], cd[i]) : distance;
  });
}

template <class T>
void run_batch(Executor& executor, const rules::ClipBatch<T>& batch) {
  const SegmentReader<T> segments(batch.segments);
  const rules::ConvexEdges<T> polygons = batch.polygons;
  const std::uint32_t* which = batch.which;
  const RecordWriter<Clip<T>> write(batch.out);
  for_each<sizeof(T) == 4 ? 64 : 80>(executor, batch.size, [=] TRANSECT_STEP(std::size_t i) {
    // The edges start an allocation. Knowing that, the compiler loads each in one piece.
    rules::ConvexEdges<T> aligned = polygons;
    aligned.edges = static_cast<const Segment<T>*>(__builtin_assume_aligned(polygons.edges, 16));
    write(i,
          rules::clip<rules::cheapest<T>>(segments[i], aligned, which != nullptr ? which[i] : 0));
  });
}

}  // namespace

void Device::run(const rules::Batch& batch) {
  std::visit([this](const auto& typed) { run_batch(*this, typed); }, batch);
}

std::unique_ptr<detail::QuerySteps<Memory::device>> Device::query_steps() {
  return query_steps_on(*this);
}

}  // namespace transect::TRANSECT_EXECUTOR
