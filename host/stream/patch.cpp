#include "stream/patch.hpp"

#include <algorithm>

#include "cpu/stitcher.hpp"
#include "transect/error.hpp"

namespace transect::stream {
namespace {

template <class T>
Buffer<T> picked(const Buffer<T>& items, std::span<const std::size_t> places) {
  Buffer<T> some(places.size());
  std::ranges::transform(places, some.data(), [&](std::size_t i) { return items[i]; });
  return some;
}

/// The one list of what a patch's bytes hold.
template <class AnyPatch, class Value, class Array>
void for_members(AnyPatch& patch, const Value& value, const Array& array) {
  value(patch.frame);
  value(patch.shapes);
  value(patch.mirrored);
  array(patch.levels);
  array(patch.contours.coords);
  array(patch.contours.offsets);
  array(patch.contours.level);
  array(patch.contours.edges);
  array(patch.contours.level_index);
  array(patch.contours.border);
  array(patch.pivots);
  array(patch.open_ways);
  array(patch.open_sides);
}

/// Calls `write(bytes)` for each run of a patch's bytes.
template <class Write>
void for_bytes(const Patch& patch, const Write& write) {
  const auto value = [&](const auto& one) { write(std::as_bytes(std::span(&one, 1))); };
  for_members(patch, value, [&](const auto& items) {
    value(std::uint64_t{items.size()});
    write(std::as_bytes(std::span(items)));
  });
}

}  // namespace

rules::LineOrder Patch::order_of(std::size_t line) const {
  return cpu::summary_of(edges_of(line), contours.level_index[line], rules::no_point).order;
}

detail::Contours Patch::copy_lines(std::span<const std::size_t> lines, bool with_edges) const {
  std::size_t vertices = 0;
  for (const std::size_t line : lines) vertices += edges_of(line).size();
  detail::Contours out = cpu::allocate_lines(lines.size(), vertices, with_edges);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::span<const rules::GridEdge> edges = edges_of(lines[i]);
    const std::int64_t at = out.offsets[i];
    std::copy_n(&contours.coords[contours.offsets[lines[i]]], edges.size(), &out.coords[at]);
    out.offsets[i + 1] = at + std::ssize(edges);
    out.level[i] = contours.level[lines[i]];
    if (!with_edges) continue;
    std::ranges::copy(edges, &out.edges[at]);
    out.level_index[i] = contours.level_index[lines[i]];
  }
  return out;
}

void Patch::keep(std::span<const std::size_t> lines, std::span<const std::size_t> sides) {
  detail::Contours kept = copy_lines(lines, true);
  kept.border = picked(contours.border, sides);
  contours = std::move(kept);
  pivots = picked(pivots, lines);
  open_ways = picked(open_ways, lines);
  open_sides = picked(open_sides, sides);
}

Buffer<std::byte> bytes_of(const Patch& patch) {
  std::size_t size = 0;
  for_bytes(patch, [&](std::span<const std::byte> run) { size += run.size(); });
  Buffer<std::byte> bytes(size);
  std::byte* out = bytes.data();
  for_bytes(patch, [&](std::span<const std::byte> run) { out = std::ranges::copy(run, out).out; });
  return bytes;
}

Patch patch_of(std::span<const std::byte> bytes) {
  const auto require = [](bool holds) {
    if (!holds) throw InvalidInput("these bytes are not the open part of a chunk");
  };
  const auto read = [&](std::span<std::byte> run) {
    require(run.size() <= bytes.size());
    std::ranges::copy(bytes.first(run.size()), run.data());
    bytes = bytes.subspan(run.size());
  };
  const auto value = [&](auto& one) { read(std::as_writable_bytes(std::span(&one, 1))); };
  Patch patch;
  for_members(patch, value, [&]<class T>(Buffer<T>& items) {
    std::uint64_t size = 0;
    value(size);
    require(size <= bytes.size() / sizeof(T));
    items = Buffer<T>(size);
    read(std::as_writable_bytes(std::span(items)));
  });
  require(bytes.empty());
  return patch;
}

}  // namespace transect::stream
