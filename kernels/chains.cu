// List ranking by contraction. Some nodes are chosen as leaders, and each sums up the run of nodes
// from itself to the next leader. The runs are the nodes of a list about a third as long, which is
// ranked in the same way; each leader then walks its run again to hand out the positions.
#include "chains.hpp"
#include "numbering.hpp"

namespace transect::TRANSECT_KERNELS {
namespace {

/// Consecutive nodes of the original list.
struct alignas(16) Run {
  std::uint32_t length;
  std::uint32_t highest;
  std::uint32_t lowest;
  std::uint32_t lowest_at;

  TRANSECT_RULE void append(const Run& after) {
    if (after.lowest < lowest) {
      lowest = after.lowest;
      lowest_at = length + after.lowest_at;
    }
    highest = rules::greater(highest, after.highest);
    length += after.length;
  }
};

/// A one-to-one scramble. Its local minima lead, so runs are short whatever the list's order, and
/// every loop has a leader. The factors are odd, so each step can be undone.
TRANSECT_RULE std::uint32_t priority(std::uint32_t node) {
  node *= 0x9e3779b1U;
  node ^= node >> 15;
  node *= 0x85ebca6bU;
  return node ^ node >> 13;
}

struct List {
  const std::uint32_t* next;
  const std::uint32_t* previous;
  const Run* runs;  ///< Null in the original list.

  [[nodiscard]] TRANSECT_RULE Run run(std::uint32_t node) const {
    return runs != nullptr ? runs[node] : Run{1, node, node, 0};
  }

  /// Whether the node has swallowed its whole chain.
  [[nodiscard]] TRANSECT_RULE bool is_whole(std::uint32_t node) const {
    return next[node] == node || (next[node] == no_node && previous[node] == no_node);
  }

  [[nodiscard]] TRANSECT_RULE bool leads(std::uint32_t node) const {
    if (next[node] == no_node || next[node] == node) return false;
    return previous[node] == no_node ||
           priority(node) < rules::lesser(priority(previous[node]), priority(next[node]));
  }
};

Scratch<std::uint32_t> predecessors(Stream& stream, const std::uint32_t* next, std::size_t size) {
  Scratch<std::uint32_t> buffer = filled(stream, size, no_node);
  std::uint32_t* previous = buffer.data();
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t node) {
    if (next[node] != no_node) previous[next[node]] = static_cast<std::uint32_t>(node);
  });
  return buffer;
}

/// Each round shortens every chain, a long one by about two thirds, which bounds the recursion.
Scratch<Link> rank_runs(Stream& stream, const std::uint32_t* next, const Run* runs,
                        std::size_t size) {
  if (size == 0) return {};
  const Scratch<std::uint32_t> previous = predecessors(stream, next, size);
  const List list{next, previous.data(), runs};
  const Numbering<std::uint32_t> leaders = number<std::uint32_t>(
      stream, size,
      [=] TRANSECT_STEP(std::size_t node) { return list.leads(static_cast<std::uint32_t>(node)); });
  const std::uint32_t* leader = leaders.starts.data();

  auto short_next_buffer = scratch<std::uint32_t>(stream, leaders.total);
  auto short_runs_buffer = scratch<Run>(stream, leaders.total);
  std::uint32_t* short_next = short_next_buffer.data();
  Run* short_runs = short_runs_buffer.data();
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t first) {
    if (leader[first] == leader[first + 1]) return;
    Run run = list.run(static_cast<std::uint32_t>(first));
    std::uint32_t node = list.next[first];
    for (; node != no_node && leader[node] == leader[node + 1]; node = list.next[node]) {
      run.append(list.run(node));
    }
    short_runs[leader[first]] = run;
    short_next[leader[first]] = node == no_node ? no_node : leader[node];
  });

  const Scratch<Link> short_links_buffer = rank_runs(stream, short_next, short_runs, leaders.total);
  const Link* short_links = short_links_buffer.data();
  auto buffer = scratch<Link>(stream, size);
  Link* links = buffer.data();
  for_each(stream, size, [=] TRANSECT_STEP(std::size_t first) {
    auto node = static_cast<std::uint32_t>(first);
    if (list.is_whole(node)) {
      const Run run = list.run(node);
      const bool is_loop = list.next[node] == node;
      const std::uint32_t position = is_loop && run.lowest_at > 0 ? run.length - run.lowest_at : 0;
      links[node] = {run.highest, position, run.length, is_loop ? 1U : 0U};
    } else if (leader[node] != leader[node + 1]) {
      Link link = short_links[leader[node]];
      do {
        links[node] = link;
        link.position += list.run(node).length;
        link.position -= link.position >= link.length ? link.length : 0;
        node = list.next[node];
      } while (node != no_node && leader[node] == leader[node + 1]);
    }
  });
  return buffer;
}

}  // namespace

Scratch<Link> rank_chains(Stream& stream, const std::uint32_t* next, std::size_t size) {
  return rank_runs(stream, next, nullptr, size);
}

}  // namespace transect::TRANSECT_KERNELS
