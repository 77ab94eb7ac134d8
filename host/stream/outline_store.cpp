#include "stream/outline_store.hpp"

#include <algorithm>

namespace transect::stream {
namespace {

/// What closing polygons needs at its peak for a line, which is two rings, or for a side.
constexpr std::size_t work_per_item = 256;

}  // namespace

OutlineStore::OutlineStore(const StreamOptions& options) : options_(options) {
  constexpr std::int64_t first_offset[] = {0};
  append(offsets, std::as_bytes(std::span(first_offset)));
}

void OutlineStore::add_lines(const detail::Contours& lines) {
  std::vector<std::int64_t> ends(lines.offsets.begin() + 1, lines.offsets.end());
  for (std::int64_t& end : ends) end += static_cast<std::int64_t>(vertex_count_);
  spend(lines.size() * work_per_item);
  append(coords, std::as_bytes(std::span(lines.coords)));
  append(edges, std::as_bytes(std::span(lines.edges)));
  append(offsets, std::as_bytes(std::span(ends)));
  append(level_index, std::as_bytes(std::span(lines.level_index)));
  line_count_ += lines.size();
  vertex_count_ += lines.coords.size();
}

void OutlineStore::add_border(Buffer<rules::BorderSide> sides, std::int32_t first_row) {
  using rules::BorderSide;
  const rules::BorderKey origin = rules::border_key(rules::grid_point(first_row, 0), 0);
  for (BorderSide& side : sides) side.key += origin;
  const auto faces_one_of = [](const BorderSide& side, unsigned facing, const auto& others) {
    return rules::side_of(side.key) == facing &&
           std::ranges::binary_search(others, rules::side_across(side.key), {}, &BorderSide::key);
  };
  std::vector<BorderSide> here;
  std::ranges::remove_copy_if(sides, std::back_inserter(here), [&](const BorderSide& side) {
    return faces_one_of(side, rules::top, border_above_);
  });
  std::erase_if(border_above_,
                [&](const BorderSide& side) { return faces_one_of(side, rules::bottom, sides); });
  spend(border_above_.size() * work_per_item);
  append(border, std::as_bytes(std::span(border_above_)));
  side_count_ += border_above_.size();
  border_above_ = std::move(here);
}

detail::Outlines OutlineStore::finish(bool mirrored, rules::LevelRange bands) {
  add_border({}, 0);
  return {view<Point<double>>(coords),
          view<rules::GridEdge>(edges),
          vertex_count_,
          view<std::int64_t>(offsets),
          view<std::int32_t>(level_index),
          line_count_,
          view<rules::BorderSide>(border),
          side_count_,
          mirrored,
          bands,
          {}};
}

void OutlineStore::append(Part part, std::span<const std::byte> bytes) {
  spend(2 * bytes.size());  // A vector has up to twice the room that it uses.
  Array& array = arrays_[part];
  if (array.file) return array.file->append(bytes);
  array.in_memory.insert(array.in_memory.end(), bytes.begin(), bytes.end());
}

void OutlineStore::spend(std::size_t bytes) {
  spent_ += bytes;
  if (spill_ || spent_ <= options_.memory / 6) return;
  spill_.emplace(options_.spill_folder, options_.memory / 4);
  for (Array& array : arrays_) {
    array.file.emplace(options_.spill_folder).append(array.in_memory);
    array.in_memory = std::vector<std::byte>();
  }
}

template <class T>
const T* OutlineStore::view(Part part) {
  Array& array = arrays_[part];
  if (spill_ && array.file && array.file->size() > 0) array.mapped = spill_->map(*array.file);
  return static_cast<const T*>(array.mapped ? array.mapped.get() : array.in_memory.data());
}

}  // namespace transect::stream
