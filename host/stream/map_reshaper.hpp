#pragma once

#include <optional>
#include <vector>

#include "runtime/tapes.hpp"
#include "runtime/workers.hpp"
#include "stream/block_tree.hpp"
#include "stream/shape_batch.hpp"
#include "transect/finish.hpp"

namespace transect::stream {

/// Simplifies and smooths a map of any size within a memory budget. It keeps the shapes on tapes,
/// deals their paths out to blocks, reshapes each block alone, and puts the shapes together again.
class MapReshaper {
 public:
  MapReshaper(const Workers& workers, const FinishOptions& finish, const StreamOptions& options);

  void add(const ShapeBatch& batch);
  /// Delivers the shapes in their order. The `pinned` points stay.
  void finish(polygon::Path pinned, const ShapeSink& sink,
              const std::function<void(double)>& progress);

 private:
  struct Shape {
    std::size_t paths;
    double low;
    double high;
  };
  /// It is followed by the block of each piece.
  struct Route {
    std::uint32_t pieces;
    bool is_cut_ring;
  };
  enum Tape : std::uint8_t { shape_tape, route_tape };

  [[nodiscard]] std::size_t tape_memory() const { return options_.memory / 16; }
  void deal_out(const BlockTree& blocks, Tapes& pieces);
  void append_path(Tapes& pieces, polygon::RingList& out);
  void deliver(Tapes& pieces, const ShapeSink& sink, const std::function<void(double)>& progress);

  const Workers& workers_;
  const FinishOptions& finish_;
  const StreamOptions& options_;
  std::optional<Tapes> paths_;  ///< One tape: the number of vertices of each, and then those.
  Tapes records_;
  std::vector<polygon::Vertex> sample_;
  std::size_t shapes_ = 0;
  bool has_polygons_ = false;
};

}  // namespace transect::stream
