#pragma once

#include <vector>

#include "runtime/tapes.hpp"
#include "runtime/workers.hpp"
#include "stream/block_tree.hpp"
#include "transect/finish.hpp"
#include "transect/lines_view.hpp"

// A block is convex, so a shortcut or a curve between its vertices stays inside it, and whatever
// that could pass over has a vertex there. Blocks can therefore be reshaped one by one.
namespace transect::stream {

/// Cuts a path into pieces, one for each run of vertices in a block, and writes each to its block's
/// tape. Lists their blocks in order. A ring that is cut may be turned to start elsewhere.
void write_pieces(const BlockTree& blocks, std::span<polygon::Vertex> path, Tapes& tapes,
                  std::vector<std::uint32_t>& route);

/// The pieces of one block.
class BlockPieces {
 public:
  /// Reads what `write_pieces` wrote.
  BlockPieces(Tapes& tapes, std::size_t block);

  /// Simplifies and smooths them. The `pinned` points stay.
  void reshape(const Workers& workers, const FinishOptions& finish, polygon::Path pinned);

  /// Writes the number of vertices of each, as a `size_t`, and then those.
  void write(Tapes& tapes, std::size_t block) const;

  /// Where a piece goes on in another block, it has a *stub*: one more vertex, at which that edge
  /// leaves the block. It gives the corner beside it a direction and room, and is not output.
  struct Header {
    std::size_t vertices;
    bool is_whole_ring;
    bool stub_before;
    bool stub_after;
  };

 private:
  [[nodiscard]] Array<std::uint8_t> pins(polygon::Path pinned, std::uint8_t beside_stub) const;

  std::vector<Header> headers_;
  Polylines lines_;
};

}  // namespace transect::stream
