#include "stream/block_pieces.hpp"

#include <algorithm>

#include "polygon/kept_vertices.hpp"
#include "polygon/smoothing.hpp"

namespace transect::stream {
namespace {

using polygon::Vertex;

/// Where the edge from a point in a box to one outside leaves it.
Vertex exit_point(const Box& box, const Vertex& inside, const Vertex& outside) {
  const auto share = [](double from, double to, double low, double high) {
    return low <= to && to <= high ? 1 : (std::clamp(to, low, high) - from) / (to - from);
  };
  const double t = std::min(share(inside.x, outside.x, box.x0, box.x1),
                            share(inside.y, outside.y, box.y0, box.y1));
  return polygon::flushed(
      {inside.x + t * (outside.x - inside.x), inside.y + t * (outside.y - inside.y)});
}

}  // namespace

void write_pieces(const BlockTree& blocks, std::span<Vertex> path, Tapes& tapes,
                  std::vector<std::uint32_t>& route) {
  route.clear();
  const auto end_of_run = [&](std::size_t first, std::uint32_t block) {
    while (first < path.size() && blocks.holds(block, path[first])) ++first;
    return first;
  };
  const bool is_ring = path.front() == path.back();
  if (is_ring) {
    const std::uint32_t block = blocks.block_of(path[0]);
    const std::size_t elsewhere = end_of_run(0, block);
    if (elsewhere == path.size()) {
      tapes.write(block, BlockPieces::Header{path.size(), true, false, false});
      tapes.write_all(block, path);
      return route.push_back(block);
    }
    path = path.first(path.size() - 1);
    std::rotate(path.data(), path.data() + elsewhere, path.data() + path.size());
  }
  for (std::size_t first = 0, last = 0; first < path.size(); first = last) {
    const std::uint32_t block = blocks.block_of(path[first]);
    last = end_of_run(first, block);
    const auto stub = [&](std::size_t own, bool goes_on, std::size_t other) {
      return goes_on ? exit_point(blocks.box(block), path[own], path[other % path.size()])
                     : path[own];
    };
    const Vertex before = stub(first, is_ring || first > 0, first + path.size() - 1);
    const Vertex after = stub(last - 1, is_ring || last < path.size(), last);
    const BlockPieces::Header header{last - first, false, !(before == path[first]),
                                     !(after == path[last - 1])};
    tapes.write(block, header);
    if (header.stub_before) tapes.write(block, before);
    tapes.write_all(block, path.subspan(first, last - first));
    if (header.stub_after) tapes.write(block, after);
    route.push_back(block);
  }
}

BlockPieces::BlockPieces(Tapes& tapes, std::size_t block) {
  lines_.coords = Buffer<Vertex>(tapes.bytes_left(block) / sizeof(Vertex));
  std::vector<std::int64_t> offsets{0};
  while (tapes.bytes_left(block) > 0) {
    const Header& header = headers_.emplace_back(tapes.read<Header>(block));
    const std::size_t count = header.vertices + header.stub_before + header.stub_after;
    tapes.read_all(block, lines_.coords.data() + offsets.back(), count);
    offsets.push_back(offsets.back() + static_cast<std::int64_t>(count));
  }
  lines_.offsets = buffer_of(offsets);
}

Array<std::uint8_t> BlockPieces::pins(polygon::Path pinned, std::uint8_t beside_stub) const {
  Array<std::uint8_t> marks(lines_.offsets[lines_.size()], 0);
  for (std::size_t i = 0; i < headers_.size(); ++i) {
    const std::int64_t first = lines_.offsets[i];
    const std::int64_t last = lines_.offsets[i + 1] - 1;
    if (headers_[i].stub_before) marks[first + 1] = beside_stub;
    if (headers_[i].stub_after) marks[last - 1] = beside_stub;
    if (!headers_[i].is_whole_ring) marks[first] = marks[last] = polygon::pin;
  }
  for (const Vertex& point : pinned) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if (lines_.coords[i] == point) marks[i] = polygon::pin;
    }
  }
  return marks;
}

void BlockPieces::reshape(const Workers& workers, const FinishOptions& finish,
                          polygon::Path pinned) {
  if (headers_.empty()) return;
  const auto paths = [&] { return polygon::Paths{{lines_.coords, lines_.offsets}, false}; };
  if (finish.simplify) {
    const double tolerance = polygon::checked_tolerance(*finish.simplify);
    Array<std::uint8_t> kept = pins(pinned, polygon::pin);
    keep_topology(workers, paths(), tolerance, kept);
    auto [coords, offsets] = kept_paths(paths(), kept);
    lines_ = {std::move(coords), std::move(offsets)};
  }
  if (finish.smooth) {
    const double tolerance = polygon::checked_tolerance(*finish.smooth);
    Array<std::uint8_t> marks = pins(pinned, polygon::loose_pin);
    mark_by_group(workers, paths(), tolerance, marks, polygon::mark_corners);
    lines_ = rounded_paths(workers, paths(), tolerance, marks);
  }
}

void BlockPieces::write(Tapes& tapes, std::size_t block) const {
  const polygon::Rings paths{lines_.coords, lines_.offsets};
  for (std::size_t i = 0; i < headers_.size(); ++i) {
    const Header& header = headers_[i];
    polygon::Path piece = paths[i].subspan(header.stub_before ? 1 : 0);
    // A lone vertex has been written twice.
    if (header.stub_after || (piece.size() == 2 && piece[0] == piece[1])) {
      piece = piece.first(piece.size() - 1);
    }
    tapes.write(block, piece.size());
    tapes.write_all(block, piece);
  }
}

}  // namespace transect::stream
