#include "transect/rules/clip.hpp"

#include <bit>
#include <cstring>
#include <functional>

#include "cpu/batch.hpp"
#include "cpu/segment_block.hpp"

namespace transect::cpu {
namespace {

using rules::Chord;
using rules::EdgeCrossing;
using rules::Effort;
using rules::undecided;
using rules::Word;

/// In a block of mixed polygons every lane takes as many steps as the largest needs. A polygon with
/// more edges than this is clipped on its own instead, with the vector across its edges.
constexpr std::int32_t most_edges_in_a_lane = 24;

/// A polygon's edges in the order in which each starts where the last one ends.
struct Circuit {
  std::int32_t first;
  std::int32_t step;

  /// The points are the end of its lowest edge, and the start of the next.
  template <class T>
  Circuit(std::int32_t lowest, std::int32_t size, const Point<T>& end, const Point<T>& start)
      : first(end == start ? lowest : lowest + size - 1), step(end == start ? 1 : -1) {}
};

/// Clips some segments of a block with one level of effort, a segment in each vector lane.
/// `item(k)` is segment k's place in the block.
template <Effort Level, class T, class Item>
class ClipAttempt {
 public:
  ClipAttempt(const rules::ClipBatch<T>& block, const Segment<T>* segments, std::size_t count,
              const Item& item)
      : polygons_(block.polygons), count_(count), item_(item) {
    segments_.read(count, [&](std::size_t k) { return segments + item(k); });
    block.which == nullptr ? find_chords() : find_chords(block.which);
  }

  /// Returns the k that are left.
  template <class... Ahead>
  Undecided write(Clip<T>* out, const Ahead*... ahead) {
    const std::size_t count = count_;
    const std::size_t padded = BlockColumns<T>::padded(count);
    BlockColumns<T> edges[2];
    alignas(64) std::int32_t numbers[2][block_size];
    for (int end = 0; end < 2; ++end) {
      alignas(64) std::uint32_t index[block_size];
      for (std::size_t k = 0; k < padded; ++k) {
        const Word<T> edge = chord_[end][k];
        index[k] = (edge >= 0) & (edge != Chord<T>::none) ? edge : 0;
      }
      const Segment<T>* all_edges = polygons_.edges;
      const std::int32_t* all_numbers = polygons_.numbers;
      edges[end].read(padded, [&](std::size_t k) {
        numbers[end][k] = all_numbers[index[k]];
        return all_edges + index[k];
      });
    }

    // As words of T's width, which a vector loop can store. In float32 the status is a fifth.
    BlockColumns<Word<T>> words;
    alignas(64) Word<T> fifth[block_size];
    Word<T>* status = sizeof(T) == 4 ? fifth : words.field[3];
    const auto step = [&](std::size_t k) {
      Segment<T> segment = segments_[k];
      EdgeCrossing<T> in = edge_crossing(segment, edges[0][k]);
      EdgeCrossing<T> exit = edge_crossing(segment, edges[1][k]);
      const bool has_chord = chord_[0][k] != Chord<T>::none;
      Clip<T> clip = rules::clipped(segment, has_chord, in, exit, numbers[0][k], numbers[1][k]);
      words.field[0][k] = std::bit_cast<Word<T>>(clip.t_enter);
      words.field[1][k] = std::bit_cast<Word<T>>(clip.t_exit);
      if constexpr (sizeof(T) == 4) {
        words.field[2][k] = clip.edge_enter;
        words.field[3][k] = clip.edge_exit;
      } else {
        words.field[2][k] =
            Word<T>{clip.edge_exit} << 32 | static_cast<std::uint32_t>(clip.edge_enter);
      }
      status[k] = static_cast<Word<T>>(clip.status);
      const bool settled =
          in_range(segment) & (((in.t != undecided) & (exit.t != undecided)) | !has_chord);
      chord_[0][k] = settled ? chord_[0][k] : undecided;
    };
    for_rows_fetching(count, step, ahead...);
    words.write(count, [&](std::size_t k) { return out + item_(k); });
    if constexpr (sizeof(T) == 4) {
#pragma GCC unroll 4
      for (std::size_t k = 0; k < count; ++k) {
        std::memcpy(reinterpret_cast<char*>(out + item_(k)) + offsetof(Clip<T>, status), fifth + k,
                    4);
      }
    }
    return {chord_[0], count};
  }

 private:
  /// At the quick level, a float32 that is not finite fails by itself.
  static bool in_range(const Segment<T>& segment) {
    return (Level == Effort::quick && sizeof(T) == 4) || rules::in_exact_range(segment);
  }

  /// As `rules::edge_crossing`, up to this level.
  static EdgeCrossing<T> edge_crossing(const Segment<T>& segment, const Segment<T>& edge) {
    EdgeCrossing<T> quick = rules::try_edge_crossing<Effort::quick>(segment, edge);
    EdgeCrossing<T> found = rules::try_edge_crossing<Level>(segment, edge);
    const bool known = quick.t != undecided;
    return {known ? quick.start : found.start, known ? quick.end : found.end,
            known ? quick.t : found.t};
  }

  [[nodiscard]] Segment<T> line(std::size_t k) const {
    return {segments_[k].start, {line_x_[k], segments_[k].end.y}};
  }

  /// `vertex(k)` starts the circuit.
  template <class Vertex>
  void start_at(const Vertex& vertex) {
    for (std::size_t k = 0, padded = BlockColumns<T>::padded(count_); k < padded; ++k) {
      line_x_[k] = rules::line_of(segments_[k]).end.x;
      side_[k] = rules::side_of_line<Level>(line(k), vertex(k));
      chord_[0][k] = chord_[1][k] = Chord<T>::none;
    }
  }

  template <class Vertex, class Edge>
  void go_to(const Vertex& vertex, const Edge& edge) {
    for (std::size_t k = 0, padded = BlockColumns<T>::padded(count_); k < padded; ++k) {
      const Word<T> side = rules::side_of_line<Level>(line(k), vertex(k));
      Chord<T> chord{chord_[0][k], chord_[1][k]};
      chord.take(side_[k], side, edge(k));
      side_[k] = side;
      chord_[0][k] = chord.enter;
      chord_[1][k] = chord.exit;
    }
  }

  void find_chords() {
    const std::int32_t size = polygons_.offsets[1];
    const Circuit circuit(0, size, polygons_.edges[0].end, polygons_.edges[1].start);
    start_at([vertex = polygons_.edges[circuit.first].start](std::size_t) { return vertex; });
    for (std::int32_t step = 0, edge = circuit.first; step < size; ++step, edge += circuit.step) {
      go_to([vertex = polygons_.edges[edge].end](std::size_t) { return vertex; },
            [edge](std::size_t) { return edge; });
    }
  }

  void find_chords(const std::uint32_t* which) {
    const std::size_t padded = BlockColumns<T>::padded(count_);
    const Segment<T>* all_edges = polygons_.edges;
    alignas(64) std::int32_t index[block_size];
    alignas(64) std::int32_t direction[block_size];
    alignas(64) std::int32_t sizes[block_size];  // 0 for a polygon that is set aside.
    const std::int32_t* all_offsets = polygons_.offsets;
    const std::uint32_t polygon_count = polygons_.polygon_count;
    for (std::size_t k = 0; k < count_; ++k) {
      const std::uint32_t polygon = which[item_(k)];
      const std::int32_t* offsets = all_offsets + (polygon < polygon_count ? polygon : 0);
      index[k] = offsets[0];
      sizes[k] = polygon < polygon_count ? offsets[1] - offsets[0] : 0;
    }
    std::fill(index + count_, index + padded, 0);
    std::fill(sizes + count_, sizes + padded, 0);
    BlockColumns<T> edges;
    // A first edge's end, and the next edge's start.
    edges.read(padded, [&](std::size_t k) { return &all_edges[index[k]].end; });
    std::int32_t steps = 0;
    for (std::size_t k = 0; k < padded; ++k) {
      sizes[k] = sizes[k] <= most_edges_in_a_lane ? sizes[k] : 0;
      Circuit circuit(index[k], rules::greater(sizes[k], 1), edges[k].start, edges[k].end);
      index[k] = circuit.first;
      direction[k] = circuit.step;
      steps = rules::greater(steps, sizes[k]);
    }
    // A lane that has run out of edges goes to its last vertex again, which changes nothing.
    for (std::int32_t step = 0; step == 0 || step < steps; ++step) {
      edges.read(padded, [&](std::size_t k) { return all_edges + index[k]; });
      if (step == 0) start_at([&](std::size_t k) { return edges[k].start; });
      go_to([&](std::size_t k) { return edges[k].end; }, [&](std::size_t k) { return index[k]; });
      for (std::size_t k = 0; k < padded; ++k) index[k] += step + 1 < sizes[k] ? direction[k] : 0;
    }
    for (std::size_t k = 0; k < padded; ++k) chord_[0][k] |= sizes[k] == 0 ? undecided : 0;
  }

  BlockColumns<T> segments_;
  alignas(64) T line_x_[block_size];          // Of its end.
  alignas(64) Word<T> chord_[2][block_size];  // Where it enters, then where it leaves.
  alignas(64) Word<T> side_[block_size];      // Of the last vertex.
  rules::ConvexEdges<T> polygons_;
  std::size_t count_;
  Item item_;
};

template <Effort Level, class T, class Item, class... Ahead>
Undecided attempt(const rules::ClipBatch<T>& block, const Segment<T>* segments, std::size_t count,
                  const Item& item, const Ahead*... ahead) {
  return ClipAttempt<Level, T, Item>(block, segments, count, item).write(block.out, ahead...);
}

template <class T>
void clip_block(const rules::ClipBatch<T>& block, const Segment<T>* segments) {
  Undecided left =
      block.size < fewest_for_vectors
          ? Undecided(block.size)
          : attempt<Effort::quick>(block, segments, block.size, in_order, segments, block.out);
  if (left.size() >= fewest_for_vectors) {
    left.keep(attempt<Effort::compensated>(block, segments, left.size(), std::cref(left)));
  }
  for (const std::uint32_t i : left) {
    block.out[i] =
        rules::clip(segments[i], block.polygons, block.which != nullptr ? block.which[i] : 0);
  }
}

}  // namespace

template <class T>
void run(const Workers& workers, const rules::ClipBatch<T>& batch) {
  if (batch.polygons.polygon_count == 0) {
    std::fill_n(batch.out, batch.size, rules::no_hit<T>(ClipStatus::invalid));
    return;
  }
  for_blocks(workers, batch.size, [&](std::size_t first, std::size_t count) {
    const std::uint32_t* which = batch.which != nullptr ? batch.which + first : nullptr;
    clip_block<T>({{}, batch.polygons, which, batch.out + first, count},
                  SegmentBlock(batch.segments, first, count).data());
  });
}

template void run(const Workers&, const rules::ClipBatch<float>&);
template void run(const Workers&, const rules::ClipBatch<double>&);

}  // namespace transect::cpu
