#include "stream/open_lines.hpp"

#include <algorithm>

namespace transect::stream {
namespace {

/// Visits each fragment of an open or closed chain once. The visit may unlink it.
template <class Piece, class Visit>
void for_pieces(cpu::Fragment* chain, const Visit& visit) {
  for (cpu::Fragment* part = chain; part != nullptr;) {
    cpu::Fragment* next = part->next;
    visit(static_cast<Piece&>(*part));
    part = next == chain ? nullptr : next;
  }
}

template <class Piece>
std::size_t bytes_of(const Piece& piece) {
  if (piece.coords.empty()) return 0;
  return sizeof piece + std::span(piece.coords).size_bytes() + std::span(piece.edges).size_bytes();
}

}  // namespace

cpu::Fragment& OpenLines::keep(const cpu::LineSummary& summary, cpu::Vertices vertices) {
  if (unused_.empty()) unused_.push_back(&pieces_.emplace_back());
  Piece& piece = *unused_.back();
  unused_.pop_back();
  piece.summary = summary;
  allocate_vertices(piece);
  std::copy_n(vertices.coords, piece.coords.size(), piece.coords.data());
  std::copy_n(vertices.edges, piece.edges.size(), piece.edges.data());
  return piece;
}

void OpenLines::load(cpu::Fragment* chain) {
  if (!file_) return;
  for_pieces<Piece>(chain, [&](Piece& piece) {
    if (piece.extents.empty()) return;
    allocate_vertices(piece);
    std::size_t first = 0;
    for (const auto [offset, count] : piece.extents) {
      const auto coords = std::as_writable_bytes(std::span(&piece.coords[first], count));
      file_->read(offset, coords);
      if (keeps_edges_) {
        file_->read(offset + coords.size(),
                    std::as_writable_bytes(std::span(&piece.edges[first], count)));
      }
      first += count - 1;
    }
  });
}

void OpenLines::release(cpu::Fragment* chain) {
  for_pieces<Piece>(chain, [&](Piece& piece) { recycle(piece); });
}

void OpenLines::keep_to_budget(std::span<cpu::SeamEnd> seam) {
  if (held_ <= budget_) return;
  for (cpu::SeamEnd& end : seam) {
    if (!end.is_head) end.fragment = end.fragment->other_end;
  }
  for (const cpu::SeamEnd& end : seam) spill(static_cast<Piece&>(*end.fragment));
}

void OpenLines::allocate_vertices(Piece& piece) {
  piece.coords = Buffer<Point<double>>(piece.summary.segments + 1);
  piece.edges = Buffer<rules::GridEdge>(keeps_edges_ ? piece.coords.size() : 0);
  piece.vertices = {piece.coords.data(), piece.edges.data()};
  held_ += bytes_of(piece);
}

void OpenLines::free_vertices(Piece& piece) {
  held_ -= bytes_of(piece);
  piece.coords = {};
  piece.edges = {};
}

void OpenLines::recycle(Piece& piece) {
  free_vertices(piece);
  piece = {};
  unused_.push_back(&piece);
}

void OpenLines::spill(Piece& head) {
  if (!file_) file_.emplace(spill_folder_);
  std::vector<Extent> extents;
  std::vector<Point<double>> coords;
  std::vector<rules::GridEdge> edges;
  const auto write_extent = [&] {
    if (coords.empty()) return;
    extents.push_back({file_->size(), coords.size()});
    file_->append(std::as_bytes(std::span(coords)));
    file_->append(std::as_bytes(std::span(edges)));
    coords.clear();
    edges.clear();
  };
  for_pieces<Piece>(&head, [&](Piece& piece) {
    if (piece.extents.empty()) {
      const std::size_t shared = coords.empty() ? 0 : 1;
      coords.insert(coords.end(), piece.coords.begin() + shared, piece.coords.end());
      if (keeps_edges_) edges.insert(edges.end(), piece.edges.begin() + shared, piece.edges.end());
    } else {
      write_extent();
      extents.insert(extents.end(), piece.extents.begin(), piece.extents.end());
    }
    if (&piece == &head) return;
    head.summary.append(piece.summary);
    head.tail_waits = piece.tail_waits;
    recycle(piece);
  });
  write_extent();
  free_vertices(head);
  head.extents = std::move(extents);
  head.next = nullptr;
  head.other_end = &head;
}

}  // namespace transect::stream
