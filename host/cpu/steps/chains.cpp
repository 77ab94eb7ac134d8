#include "kernels/contours/chains.hpp"

#include "kernels/primitives/numbering.hpp"

namespace transect::cpu::steps {

/// One thread walking each chain twice does less than the GPU's contraction.
Scratch<Link> rank_chains(Executor& executor, const std::uint32_t* next, std::size_t size) {
  enum State : std::uint8_t { head, follower, ranked };
  Scratch<State> marks = filled(executor, size, head);
  State* state = marks.data();
  for_each(executor, size, [=](std::size_t node) {
    if (next[node] != no_node) state[next[node]] = follower;
  });

  auto buffer = scratch<Link>(executor, size);
  Link* links = buffer.data();
  Spill::Pace pace(executor.spill);
  const auto step = [&](std::uint32_t node) {
    pace.step();
    return next[node];
  };
  // Once the open chains are done, each loop is met first at its lowest node.
  for (const State wanted : {head, follower}) {
    for (std::uint32_t first = 0; first < size; ++first) {
      if (state[first] != wanted) continue;
      Link link{first, 0, 1, wanted == follower ? first | loop_flag : first};
      for (std::uint32_t node = step(first); node != no_node && node != first; node = step(node)) {
        link.highest = std::max(link.highest, node);
        ++link.length;
      }
      for (std::uint32_t node = first; link.position < link.length; node = step(node)) {
        links[node] = link;
        state[node] = ranked;
        ++link.position;
      }
    }
  }
  return buffer;
}

}  // namespace transect::cpu::steps
