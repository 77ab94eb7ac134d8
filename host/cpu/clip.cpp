#include "transect/rules/clip.hpp"

#include <bit>
#include <cstring>
#include <span>

#include "cpu/batch.hpp"
#include "cpu/segment_block.hpp"

namespace transect::cpu {
namespace {

using rules::Effort;
using rules::Gates;
using rules::undecided;
using rules::Word;

/// In a block of mixed polygons every lane takes as many steps as the largest needs. A polygon with
/// more edges than this is clipped on its own instead, with the vector across its edges.
constexpr std::int32_t most_edges_in_a_lane = 24;

/// Clips one block, with a segment in each vector lane.
template <class T>
class ClipBlock {
 public:
  ClipBlock(const rules::ClipBatch<T>& batch, std::size_t first, std::size_t count)
      : segments_(batch.segments, first, count),
        polygons_(batch.polygons),
        which_(batch.which != nullptr ? batch.which + first : nullptr),
        count_(count) {}

  void run(Clip<T>* out) {
    const auto settle = [&](std::size_t i) {
      out[i] = rules::clip(segments_.data()[i], polygons_, which_ != nullptr ? which_[i] : 0);
    };
    if (count_ < fewest_for_vectors) {
      for (std::size_t i = 0; i < count_; ++i) settle(i);
      return;
    }
    columns_.read(count_, [&](std::size_t i) { return segments_.data() + i; });
    if (which_ != nullptr) look_up_polygons();
    find_gates_roughly();
    if (worth_another_pass(Undecided(enter_, count_).size())) find_gates_with_care();
    if (which_ != nullptr) set_aside_large_polygons();
    find_parameters(enter_, t_[0], number_[0]);
    find_parameters(exit_, t_[1], number_[1]);
    write_records(out);
    for (const std::uint32_t i : Undecided(enter_, count_)) settle(i);
  }

 private:
  /// Whether a vector pass over the whole block costs less than settling so many items singly.
  [[nodiscard]] bool worth_another_pass(std::size_t items) const { return items * 12 > count_; }

  void look_up_polygons() {
    for (std::size_t i = 0; i < count_; ++i) {
      const bool exists = which_[i] < polygons_.polygon_count;
      const std::int32_t* offsets = polygons_.offsets + (exists ? which_[i] : 0);
      const std::int32_t size = offsets[1] - offsets[0];
      const std::int32_t steps = exists && size <= most_edges_in_a_lane ? size : 1;
      first_edge_[i] = offsets[0];
      last_edge_[i] = offsets[0] + steps - 1;
      steps_ = std::max(steps_, steps);
    }
    for (std::size_t i = count_; i < BlockColumns<T>::padded(count_); ++i) {
      first_edge_[i] = last_edge_[i] = 0;
    }
  }

  void set_aside_large_polygons() {
    for (std::size_t i = 0; i < count_; ++i) {
      enter_[i] = first_edge_[i] == last_edge_[i] ? undecided : enter_[i];
    }
  }

  /// Calls `visit(i, edge, index)` for each segment and each edge of the one polygon.
  template <class Visit>
  void for_shared_edges(const Visit& visit) {
    const std::size_t count = BlockColumns<T>::padded(count_);
    for (Word<T> index = 0; index < polygons_.offsets[1]; ++index) {
      Segment<T> edge = polygons_.edges[index];
      for (std::size_t i = 0; i < count; ++i) visit(i, edge, index);
    }
  }

  /// The same for each segment's own polygon.
  template <class Visit>
  void for_own_edges(const Visit& visit) {
    const std::size_t count = BlockColumns<T>::padded(count_);
    // A lane that has run out of edges visits its last one again, which changes nothing.
    for (std::int32_t step = 0; step < steps_; ++step) {
      alignas(64) std::int32_t index[block_size];
      for (std::size_t i = 0; i < count; ++i) {
        index[i] = first_edge_[i] + rules::lesser(step, last_edge_[i] - first_edge_[i]);
      }
      const Segment<T>* all_edges = polygons_.edges;
      BlockColumns<T> edges;
      edges.read(count, [&](std::size_t i) { return all_edges + index[i]; });
      for (std::size_t i = 0; i < count; ++i) visit(i, edges[i], index[i]);
    }
  }

  void find_gates_roughly() {
    const std::size_t count = BlockColumns<T>::padded(count_);
    alignas(64) T least[2][block_size];
    const auto rough = [&](std::size_t i) {
      return rules::RoughGates<T>{{enter_[i], exit_[i]}, least[0][i], least[1][i]};
    };
    const auto keep = [&](std::size_t i, const rules::RoughGates<T>& found) {
      enter_[i] = found.gates.enter;
      exit_[i] = found.gates.exit;
      least[0][i] = found.least_by_edge;
      least[1][i] = found.least_by_segment;
    };
    const auto visit = [&](std::size_t i, const Segment<T>& edge, Word<T> index) {
      rules::RoughGates<T> found = rough(i);
      found.visit(columns_[i], edge, index);
      keep(i, found);
    };
    for (std::size_t i = 0; i < count; ++i) keep(i, {});
    if (which_ == nullptr) {
      for_shared_edges(visit);
      Segment<T> box = rules::empty_box<T>();
      for (const Segment<T>& edge : std::span(polygons_.edges, polygons_.offsets[1])) {
        box = rules::box_round(box, {edge.start, edge.start});
      }
      for (std::size_t i = 0; i < count; ++i) enter_[i] = rough(i).checked(columns_[i], box).enter;
      return;
    }
    BlockColumns<T> boxes;
    for (std::size_t i = 0; i < count; ++i) boxes.set(i, rules::empty_box<T>());
    for_own_edges([&](std::size_t i, const Segment<T>& edge, Word<T> index) {
      visit(i, edge, index);
      boxes.set(i, rules::box_round(boxes[i], {edge.start, edge.start}));
    });
    for (std::size_t i = 0; i < count; ++i) {
      enter_[i] = rough(i).checked(columns_[i], boxes[i]).enter;
    }
  }

  void find_gates_with_care() {
    std::fill_n(enter_, block_size, Gates<T>::inside);
    std::fill_n(exit_, block_size, Gates<T>::inside);
    const auto visit = [&](std::size_t i, const Segment<T>& edge, Word<T> index) {
      Gates<T> gates{enter_[i], exit_[i]};
      gates.template visit<Effort::compensated>(columns_[i], edge, index);
      enter_[i] = gates.enter;
      exit_[i] = gates.exit;
    };
    which_ == nullptr ? for_shared_edges(visit) : for_own_edges(visit);
  }

  /// Works only on the segments whose gate is an edge, which in real levels are few.
  void find_parameters(Word<T>* gates, T* t, std::int32_t* numbers) {
    std::fill_n(t, BlockColumns<T>::padded(count_), T{0});
    std::fill_n(numbers, BlockColumns<T>::padded(count_), 0);
    std::fill(gates + count_, gates + block_size, Gates<T>::inside);
    std::uint32_t items[select_room(block_size)];
    const auto is_edge = [&](std::size_t i) {
      return (gates[i] >= 0) & (gates[i] < Gates<T>::outside);
    };
    const std::size_t size = select(count_, is_edge, items);
    if (size == 0) return;

    const Segment<T>* all_segments = segments_.data();
    const Segment<T>* all_edges = polygons_.edges;
    const std::int32_t* all_numbers = polygons_.numbers;
    BlockColumns<T> segments;
    BlockColumns<T> edges;
    segments.read(size, [&](std::size_t k) { return all_segments + items[k]; });
    edges.read(size, [&](std::size_t k) { return all_edges + gates[items[k]]; });
    const std::size_t padded = BlockColumns<T>::padded(size);
    alignas(64) T found[block_size];
    for (std::size_t k = 0; k < padded; ++k) {
      found[k] = rules::try_parameter<Effort::quick>(segments[k], edges[k]);
    }
    if (Undecided(found, size).size() > 0) {
      for (std::size_t k = 0; k < padded; ++k) {
        const T better = rules::try_parameter<Effort::compensated>(segments[k], edges[k]);
        found[k] = found[k] == undecided ? better : found[k];
      }
    }
    for (std::size_t k = 0; k < size; ++k) {
      const std::uint32_t i = items[k];
      numbers[i] = all_numbers[gates[i]];
      t[i] = found[k];
    }
  }

  void write_records(Clip<T>* out) {
    const std::size_t count = count_;
    // As words of T's width, which a vector loop can store. In float32 the status is a fifth.
    BlockColumns<Word<T>> words;
    alignas(64) Word<T> fifth[block_size];
    Word<T>* status = sizeof(T) == 4 ? fifth : words.field[3];
    const auto step = [&](std::size_t i) {
      Segment<T> s = columns_[i];
      Gates<T> gates{enter_[i], exit_[i]};
      Clip<T> hit = rules::hit(s, gates, t_[0][i], t_[1][i], number_[0][i], number_[1][i]);
      Clip<T> miss = rules::no_hit<T>(ClipStatus::miss);
      const bool misses = gates.enter == Gates<T>::outside;
      const std::int32_t edge_enter = misses ? miss.edge_enter : hit.edge_enter;
      const std::int32_t edge_exit = misses ? miss.edge_exit : hit.edge_exit;
      words.field[0][i] = std::bit_cast<Word<T>>(misses ? miss.t_enter : hit.t_enter);
      words.field[1][i] = std::bit_cast<Word<T>>(misses ? miss.t_exit : hit.t_exit);
      if constexpr (sizeof(T) == 4) {
        words.field[2][i] = edge_enter;
        words.field[3][i] = edge_exit;
      } else {
        words.field[2][i] = Word<T>{edge_exit} << 32 | static_cast<std::uint32_t>(edge_enter);
      }
      status[i] = static_cast<Word<T>>(misses ? miss.status : hit.status);
      const bool settled = rules::valid(s) & (t_[0][i] >= 0) & (t_[1][i] >= 0);
      enter_[i] = settled ? gates.enter : undecided;
    };
    for_rows_fetching(count, step, segments_.data(), out);
    words.write(count, [&](std::size_t i) { return out + i; });
    if constexpr (sizeof(T) == 4) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(reinterpret_cast<char*>(out + i) + offsetof(Clip<T>, status), fifth + i, 4);
      }
    }
  }

  SegmentBlock<T> segments_;
  BlockColumns<T> columns_;
  Word<T> enter_[block_size];
  Word<T> exit_[block_size];
  std::int32_t first_edge_[block_size];
  std::int32_t last_edge_[block_size];
  T t_[2][block_size];  // At the entry, then at the exit.
  std::int32_t number_[2][block_size];
  rules::ConvexEdges<T> polygons_;
  const std::uint32_t* which_;
  std::size_t count_;
  std::int32_t steps_ = 0;
};

}  // namespace

template <class T>
void run(const Workers& workers, const rules::ClipBatch<T>& batch) {
  if (batch.polygons.polygon_count == 0) {
    std::fill_n(batch.out, batch.size, rules::no_hit<T>(ClipStatus::invalid));
    return;
  }
  for_blocks(workers, batch.size, [&](std::size_t first, std::size_t count) {
    ClipBlock<T>(batch, first, count).run(batch.out + first);
  });
}

template void run(const Workers&, const rules::ClipBatch<float>&);
template void run(const Workers&, const rules::ClipBatch<double>&);

}  // namespace transect::cpu
