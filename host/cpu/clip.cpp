#include "transect/rules/clip.hpp"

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
    if (count_ < 4) {
      std::fill_n(enter_, count_, undecided);
    } else {
      if (which_ != nullptr) look_up_polygons();
      if (worth_another_pass(find_gates<Effort::quick>(), count_)) {
        find_gates<Effort::compensated>();
      }
      if (which_ != nullptr) set_aside_large_polygons();
      find_parameters(out);
    }
    for (std::size_t i = 0, left = count_undecided(enter_, count_); left > 0; ++i) {
      if (enter_[i] != undecided) continue;
      out[i] = rules::clip(segments_.data()[i], polygons_, which_ != nullptr ? which_[i] : 0);
      --left;
    }
  }

 private:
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
        const Segment<T> edge = polygons_.edges[index];
        for (std::size_t i = 0; i < count; ++i) visit<Level>(i, segment(i), edge, index);
      }
    }
    // A lane that has run out of edges visits its last one again, which changes nothing.
    for (std::int32_t step = 0; step < steps_; ++step) {
      for (std::size_t i = 0; i < count; ++i) {
        index_[0][i] = first_edge_[i] + std::min(step, last_edge_[i] - first_edge_[i]);
      }
      gather_edges(0);
      for (std::size_t i = 0; i < count; ++i) {
        visit<Level>(i, segment(i), edge_[0][i], index_[0][i]);
      }
    }
    return count_undecided(enter_, count);
  }

  void gather_edges(int end) {
    const Segment<T>* edges = polygons_.edges;
    for (std::size_t i = 0, count = count_; i < count; ++i) {
      std::memcpy(&edge_[end][i], edges + index_[end][i], sizeof(Segment<T>));
    }
  }

  void find_parameters(Clip<T>* out) {
    const std::size_t count = count_;
    const auto is_edge = [](Word<T> gate) { return (gate >= 0) & (gate < Gates<T>::outside); };
    for (std::size_t i = 0; i < count; ++i) {
      index_[0][i] = static_cast<std::int32_t>(is_edge(enter_[i]) ? enter_[i] : 0);
      index_[1][i] = static_cast<std::int32_t>(is_edge(exit_[i]) ? exit_[i] : 0);
    }
    alignas(64) std::int32_t number[2][block_size];
    for (int end = 0; end < 2; ++end) {
      gather_edges(end);
      for (std::size_t i = 0; i < count; ++i) number[end][i] = polygons_.numbers[index_[end][i]];
    }

    alignas(64) T t[2][block_size];
    alignas(64) Word<T> status[block_size];
    for (std::size_t i = 0; i < count; ++i) {
      const Segment<T> s = segment(i);
      const Gates<T> gates{enter_[i], exit_[i]};
      const T t_enter = rules::try_parameter(s, edge_[0][i]);
      const T t_exit = rules::try_parameter(s, edge_[1][i]);
      const bool settled = rules::moderate(s) & (!is_edge(gates.enter) | (t_enter >= 0)) &
                           (!is_edge(gates.exit) | (t_exit >= 0));
      const Clip<T> hit = rules::hit(s, gates, t_enter, t_exit, number[0][i], number[1][i]);
      const Clip<T> miss = rules::no_hit<T>(ClipStatus::miss);
      const bool misses = gates.enter == Gates<T>::outside;
      t[0][i] = misses ? miss.t_enter : hit.t_enter;
      t[1][i] = misses ? miss.t_exit : hit.t_exit;
      number[0][i] = misses ? miss.edge_enter : hit.edge_enter;
      number[1][i] = misses ? miss.edge_exit : hit.edge_exit;
      status[i] = static_cast<Word<T>>(misses ? miss.status : hit.status);
      enter_[i] = settled ? gates.enter : undecided;
    }
    for (std::size_t i = 0; i < count; ++i) {
      out[i].t_enter = t[0][i];
      out[i].t_exit = t[1][i];
      out[i].edge_enter = number[0][i];
      out[i].edge_exit = number[1][i];
      std::memcpy(reinterpret_cast<char*>(out + i) + offsetof(Clip<T>, status), &status[i],
                  sizeof status[i]);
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
  std::int32_t index_[2][block_size];
  Segment<T> edge_[2][block_size];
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
