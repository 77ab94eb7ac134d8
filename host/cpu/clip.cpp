#include "transect/rules/clip.hpp"

#include <bit>
#include <cstring>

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
    if (which_ != nullptr) look_up_polygons();
    if (worth_another_pass(find_gates<Effort::quick>())) find_gates<Effort::compensated>();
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
  }

  void set_aside_large_polygons() {
    for (std::size_t i = 0; i < count_; ++i) {
      enter_[i] = first_edge_[i] == last_edge_[i] ? undecided : enter_[i];
    }
  }

  template <Effort Level>
  void visit(std::size_t i, const Segment<T>& segment, const Segment<T>& edge, Word<T> index) {
    Gates<T> gates{enter_[i], exit_[i]};
    gates.template visit<Level>(segment, edge, index);
    enter_[i] = gates.enter;
    exit_[i] = gates.exit;
  }

  /// Returns how many are undecided.
  template <Effort Level>
  std::size_t find_gates() {
    const std::size_t count = count_;
    const Segment<T>* __restrict segments = segments_.data();
    for (std::size_t i = 0; i < count; ++i) {
      x0_[i] = segments[i].start.x;
      y0_[i] = segments[i].start.y;
      x1_[i] = segments[i].end.x;
      y1_[i] = segments[i].end.y;
      enter_[i] = exit_[i] = Gates<T>::inside;
    }
    if (which_ == nullptr) {
      for (Word<T> index = 0; index < polygons_.offsets[1]; ++index) {
        Segment<T> edge = polygons_.edges[index];
        for (std::size_t i = 0; i < count; ++i) visit<Level>(i, segment(i), edge, index);
      }
    }
    // A lane that has run out of edges visits its last one again, which changes nothing.
    for (std::int32_t step = 0; step < steps_; ++step) {
      alignas(64) std::int32_t index[block_size];
      alignas(64) Segment<T> edges[block_size];
      for (std::size_t i = 0; i < count; ++i) {
        index[i] = first_edge_[i] + rules::lesser(step, last_edge_[i] - first_edge_[i]);
      }
      const Segment<T>* all_edges = polygons_.edges;
#pragma GCC unroll 4
      for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(edges + i, all_edges + index[i], sizeof(Segment<T>));
      }
      for (std::size_t i = 0; i < count; ++i) visit<Level>(i, segment(i), edges[i], index[i]);
    }
    return Undecided(enter_, count).size();
  }

  /// Works only on the segments whose gate is an edge, which in real levels are few.
  void find_parameters(Word<T>* gates, T* t, std::int32_t* numbers) {
    std::fill_n(t, count_, T{0});
    std::fill_n(numbers, count_, 0);
    std::fill(gates + count_, gates + block_size, Gates<T>::inside);
    std::uint32_t items[select_room(block_size)];
    const auto is_edge = [&](std::size_t i) {
      return (gates[i] >= 0) & (gates[i] < Gates<T>::outside);
    };
    const std::size_t size = select(count_, is_edge, items);
    if (size == 0) return;

    alignas(64) Segment<T> segments[block_size];
    alignas(64) Segment<T> edges[block_size];
    const Segment<T>* all_segments = segments_.data();
    const Segment<T>* all_edges = polygons_.edges;
    const std::int32_t* all_numbers = polygons_.numbers;
    const std::size_t padded = (size + 15) / 16 * 16;
    for (std::size_t k = 0; k < padded; ++k) {
      const std::uint32_t i = items[rules::lesser(k, size - 1)];
      std::memcpy(segments + k, all_segments + i, sizeof(Segment<T>));
      std::memcpy(edges + k, all_edges + gates[i], sizeof(Segment<T>));
      numbers[i] = all_numbers[gates[i]];
    }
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
    for (std::size_t k = 0; k < size; ++k) t[items[k]] = found[k];
  }

  void write_records(Clip<T>* out) {
    const std::size_t count = count_;
    // All but the status, as words of T's width, which a vector loop can store.
    constexpr std::size_t words = 2 + 8 / sizeof(T);
    alignas(64) Word<T> fields[block_size * words];
    alignas(64) Word<T> status[block_size];
    for (std::size_t i = 0; i < count; ++i) {
      Segment<T> s = segment(i);
      Gates<T> gates{enter_[i], exit_[i]};
      Clip<T> hit = rules::hit(s, gates, t_[0][i], t_[1][i], number_[0][i], number_[1][i]);
      Clip<T> miss = rules::no_hit<T>(ClipStatus::miss);
      const bool misses = gates.enter == Gates<T>::outside;
      const std::int32_t edge_enter = misses ? miss.edge_enter : hit.edge_enter;
      const std::int32_t edge_exit = misses ? miss.edge_exit : hit.edge_exit;
      fields[words * i] = std::bit_cast<Word<T>>(misses ? miss.t_enter : hit.t_enter);
      fields[words * i + 1] = std::bit_cast<Word<T>>(misses ? miss.t_exit : hit.t_exit);
      if constexpr (sizeof(T) == 4) {
        fields[words * i + 2] = edge_enter;
        fields[words * i + 3] = edge_exit;
      } else {
        fields[words * i + 2] = Word<T>{edge_exit} << 32 | static_cast<std::uint32_t>(edge_enter);
      }
      status[i] = static_cast<Word<T>>(misses ? miss.status : hit.status);
      const bool settled = rules::valid(s) & (t_[0][i] >= 0) & (t_[1][i] >= 0);
      enter_[i] = settled ? gates.enter : undecided;
    }
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      auto* record = reinterpret_cast<char*>(out + i);
      std::memcpy(record, fields + words * i, words * sizeof(T));
      std::memcpy(record + offsetof(Clip<T>, status), status + i, sizeof(T));
    }
  }

  [[nodiscard]] Segment<T> segment(std::size_t i) const {
    return {{x0_[i], y0_[i]}, {x1_[i], y1_[i]}};
  }

  SegmentBlock<T> segments_;
  alignas(64) T x0_[block_size];
  T y0_[block_size];
  T x1_[block_size];
  T y1_[block_size];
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
