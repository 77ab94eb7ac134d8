#include "stream/map_reshaper.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "polygon/batch.hpp"
#include "stream/block_pieces.hpp"
#include "stream/line_joiner.hpp"

namespace transect::stream {

MapReshaper::MapReshaper(const Workers& workers, const FinishOptions& finish,
                         const StreamOptions& options)
    : workers_(workers),
      finish_(finish),
      options_(options),
      paths_(std::in_place, 1, tape_memory(), options.spill_folder),
      records_(2, tape_memory() / 4, options.spill_folder) {}

void MapReshaper::add(const ShapeBatch& batch) {
  const polygon::Rings paths = batch.paths();
  polygon::check_vertices(paths.vertices(), [](std::size_t) { return "a contour"; });
  BlockTree::add_sample(paths.vertices(), sample_);
  for (std::size_t i = 0; i < paths.size(); ++i) {
    paths_->write(0, paths[i].size());
    paths_->write_all(0, paths[i]);
  }
  for (std::size_t i = 0; i < batch.size(); ++i) {
    has_polygons_ = batch.has_polygons();
    Shape shape{1, batch.low[i], 0};
    if (has_polygons_) {
      shape.paths = batch.polygon_offsets[i + 1] - batch.polygon_offsets[i];
      shape.high = batch.high[i];
    }
    records_.write(shape_tape, shape);
  }
  shapes_ += batch.size();
}

void MapReshaper::finish(polygon::Path pinned, const ShapeSink& sink,
                         const std::function<void(double)>& progress) {
  constexpr double reshaping = 0.7;  // Of the time.
  // The simplifier takes up to 162 bytes for a vertex, and bands have each vertex twice.
  constexpr std::size_t block_bytes = 256 * BlockTree::block_vertices;
  const BlockTree blocks(std::move(sample_));
  Tapes reshaped(blocks.size(), tape_memory(), options_.spill_folder);
  {
    Tapes pieces(blocks.size(), 2 * tape_memory(), options_.spill_folder);
    deal_out(blocks, pieces);
    paths_.reset();
    const std::size_t at_once =
        std::clamp<std::size_t>(options_.memory / 4 * 3 / block_bytes, 1, workers_.threads());
    std::mutex mutex;
    std::atomic<std::size_t> next = 0;
    std::size_t done = 0;
    workers_.for_each(at_once, [&](std::size_t) {
      for (std::size_t block = next++; block < blocks.size(); block = next++) {
        std::unique_lock lock(mutex);
        BlockPieces own(pieces, block);
        lock.unlock();
        own.reshape(workers_, finish_, has_polygons_ ? pinned : polygon::Path{});
        lock.lock();
        own.write(reshaped, block);
        progress(reshaping * static_cast<double>(++done) / static_cast<double>(blocks.size()));
      }
    });
  }
  deliver(reshaped, sink, [&](double done) { progress(reshaping + (1 - reshaping) * done); });
}

void MapReshaper::deal_out(const BlockTree& blocks, Tapes& pieces) {
  Array<polygon::Vertex> path;
  std::vector<std::uint32_t> route;
  for (std::size_t count = 0; paths_->bytes_left(0) > 0; ++count) {
    if (count % 1024 == 0) check_interrupt();
    path.clear();
    path.resize(paths_->read<std::size_t>(0));
    paths_->read_all(0, path.data(), path.size());
    const bool is_ring = path.front() == path.back();
    write_pieces(blocks, path, pieces, route);
    records_.write(route_tape,
                   Route{static_cast<std::uint32_t>(route.size()), is_ring && route.size() > 1});
    records_.write_all(route_tape, route);
  }
}

void MapReshaper::append_path(Tapes& pieces, polygon::RingList& out) {
  const std::size_t start = out.coords.size();
  const auto route = records_.read<Route>(route_tape);
  for (std::uint32_t i = 0; i < route.pieces; ++i) {
    const auto block = records_.read<std::uint32_t>(route_tape);
    const auto count = pieces.read<std::size_t>(block);
    out.coords.resize(out.coords.size() + count);
    pieces.read_all(block, out.coords.end() - count, count);
  }
  if (route.is_cut_ring) out.coords.push_back(out.coords[start]);
  out.end_ring();
}

void MapReshaper::deliver(Tapes& pieces, const ShapeSink& sink,
                          const std::function<void(double)>& progress) {
  for (std::size_t done = 0; done < shapes_;) {
    check_interrupt();
    ShapeBatch batch;
    {
      polygon::RingList list;
      std::vector<std::int64_t> polygon_offsets{0};
      std::vector<double> low;
      std::vector<double> high;
      do {
        const auto shape = records_.read<Shape>(shape_tape);
        for (std::size_t i = 0; i < shape.paths; ++i) append_path(pieces, list);
        polygon_offsets.push_back(std::ssize(list.offsets) - 1);
        low.push_back(shape.low);
        high.push_back(shape.high);
      } while (++done < shapes_ && list.coords.size() < batch_vertices(options_));
      batch.coords = buffer_of(list.coords);
      batch.ring_offsets = buffer_of(list.offsets);
      batch.low = buffer_of(low);
      if (has_polygons_) {
        batch.polygon_offsets = buffer_of(polygon_offsets);
        batch.high = buffer_of(high);
      }
    }
    sink(std::move(batch));
    progress(static_cast<double>(done) / static_cast<double>(shapes_));
  }
}

}  // namespace transect::stream
