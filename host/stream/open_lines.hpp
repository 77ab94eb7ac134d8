#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

#include "cpu/fragment.hpp"
#include "runtime/spill.hpp"
#include "transect/buffer.hpp"

namespace transect::stream {

/// Owns the fragments of lines that outlast their window, in memory or, past a budget, on disk.
class OpenLines {
 public:
  OpenLines(bool keeps_edges, std::size_t budget, std::filesystem::path spill_folder)
      : keeps_edges_(keeps_edges), budget_(budget), spill_folder_(std::move(spill_folder)) {}

  /// Copies the vertices.
  cpu::Fragment& keep(const cpu::LineSummary& summary, cpu::Vertices vertices);
  /// Makes the vertices of a chain readable.
  void load(cpu::Fragment* chain);
  void release(cpu::Fragment* chain);

  /// If the budget is passed, turns each chain that waits at this seam into one fragment on disk.
  /// So memory follows the number of open lines, not their length.
  void keep_to_budget(std::span<cpu::SeamEnd> seam);

 private:
  /// Vertices in the file, followed by their edges. The last is also the next extent's first.
  struct Extent {
    std::size_t offset;
    std::size_t vertex_count;
  };

  struct Piece : cpu::Fragment {
    Buffer<Point<double>> coords{};
    Buffer<rules::GridEdge> edges{};
    std::vector<Extent> extents{};  ///< Empty unless it has been spilled.
  };

  void allocate_vertices(Piece& piece);
  void free_vertices(Piece& piece);
  void recycle(Piece& piece);
  void spill(Piece& head);

  bool keeps_edges_;
  std::size_t budget_;
  std::filesystem::path spill_folder_;
  std::size_t held_ = 0;  // Bytes that spilling would free.
  std::deque<Piece> pieces_;
  std::vector<Piece*> unused_;
  std::optional<SpillFile> file_;
};

}  // namespace transect::stream
