#pragma once

#include <memory>

#include "backend/query_steps.hpp"
#include "kernels/executor.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// The executor must outlive them.
[[nodiscard]] std::unique_ptr<detail::QuerySteps<executor_memory>> query_steps_on(
    Executor& executor);

/// A CPU gains more from putting a million queries in order than from keeping a pass in cache.
inline std::size_t pairs_per_pass(const Executor& executor) {
  return executor_memory == Memory::host ? std::size_t{1} << 22 : items_per_pass(executor);
}

/// Nothing if the pass would hold too many pairs.
template <class Record = detail::NoRecord>
using PassResult = std::optional<detail::Found<executor_memory, Record>>;

template <class T>
std::optional<std::size_t> answer(Executor& executor,
                                  const detail::CheckSegments<T, executor_memory>& query);
template <class T>
std::optional<std::size_t> answer(Executor& executor,
                                  const detail::CheckPoints<T, executor_memory>& query);
template <class T>
Result<Segment<T>> answer(Executor& executor,
                          const detail::PackSegments<T, executor_memory>& query);
template <class T>
detail::TreeArrays<executor_memory> answer(Executor& executor,
                                           const detail::BuildTree<T, executor_memory>& query);
template <class T>
void answer(Executor& executor, const detail::CastRays<T, executor_memory>& query);
template <class T>
void answer(Executor& executor, const detail::SweepDiscs<T, executor_memory>& query);
template <class T>
void answer(Executor& executor, const detail::WallVisibility<T, executor_memory>& query);
template <class T>
void answer(Executor& executor, const detail::NearestWalls<T, executor_memory>& query);
template <class T>
PassResult<Intersection<T>> answer(Executor& executor,
                                   const detail::JoinWalls<T, executor_memory>& query);
template <class T, class Shapes>
PassResult<> answer(Executor& executor,
                    const detail::WallsWithin<T, Shapes, executor_memory>& query);
template <class T>
PassResult<Clip<T>> answer(Executor& executor, const detail::ClipToAll<T, executor_memory>& query);
std::optional<detail::OffsetRange> answer(Executor& executor,
                                          const detail::CheckOffsets<executor_memory>& query);
detail::ChainedShapes<executor_memory> answer(Executor& executor,
                                              const detail::MakeChains<executor_memory>& query);
void answer(Executor& executor, const detail::LocatePoints<executor_memory>& query);
PassResult<> answer(Executor& executor, const detail::PolygonsContaining<executor_memory>& query);
PassResult<> answer(Executor& executor, const detail::JoinShapes<executor_memory>& query);
void answer(Executor& executor, const detail::ObstacleVisibility<executor_memory>& query);

}  // namespace transect::TRANSECT_EXECUTOR
