#pragma once

#include "api/query_back_ends.hpp"

// A record for each point.
namespace transect::detail {

/// Fills `out` on the back end of `Side`, where `ask(points, size, out)` makes the query. From the
/// host, the points go through the card in chunks.
template <Memory Where, Memory Side, class T, class Record, class Ask>
void fill_records(QueryBackEnds& back_ends, const Point<T>* points, std::size_t size, Record* out,
                  const Ask& ask) {
  if constexpr (Where == Side) {
    back_ends.steps<Side>().answer(ask(points, size, out));
  } else {
    const HostColumn inputs[] = {{sizeof(Point<T>), points}};
    back_ends.context().state().bus().run_in_chunks(
        size, inputs, out, sizeof(Record), [&](Gpu& gpu, const Chunk& chunk) {
          gpu.query_steps()->answer(ask(static_cast<const Point<T>*>(chunk.inputs[0]), chunk.size,
                                        static_cast<Record*>(chunk.out)));
        });
  }
}

}  // namespace transect::detail
