#include "cpu/pixel_corners.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "cpu/select.hpp"
#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

using rules::PixelCorner;

/// Up to 64 corners of a row, with a bit for each vertex among them.
struct Block {
  std::uint64_t bits;
  rules::GridPoint first;
};

/// Calls `add(column, bits)` for blocks of the corners between `count + 1` pixels. `is_vertex(x)`
/// tells of the corner after pixel x.
template <class Add, class IsVertex>
void flag_blocks(std::size_t count, const Add& add, const IsVertex& is_vertex) {
  if (count < select_width) {
    std::uint64_t bits = 0;
    for (std::size_t x = 0; x < count; ++x) bits |= std::uint64_t{is_vertex(x) ? 1U : 0U} << x;
    return add(1, bits);
  }
  for (std::size_t x = 0; x < count; x += select_width) {
    // The last block overlaps the one before, so that nothing is read past the row.
    const std::size_t first = std::min(x, count - select_width);
    add(x + 1, bits_where([&](std::size_t i) { return is_vertex(first + i); }) >> (x - first));
  }
}

/// Lists vertices in three loops, none of which branches on whether there is one: over the pixels,
/// over the blocks that have any, and over the vertices.
template <class Sample>
class VertexLister {
 public:
  VertexLister(const rules::LabelGrid<Sample>& image, Array<PixelCorner>& out)
      : image_(image), out_(out), blocks_(blocks_at_once + image.columns / select_width + 4) {}

  void add_rows(std::int32_t first, std::int32_t last) {
    for (std::int32_t y = first; y < last;) {
      // The pixels should still be in the cache when their vertices are read.
      const std::int32_t end =
          std::min<std::int32_t>(last, y + 1 + (1 << 17) / sizeof(Sample) / image_.columns);
      Block* block = blocks_.data();
      for (; y < end && block < blocks_.data() + blocks_at_once; ++y) block = flag_row(y, block);
      add_vertices({blocks_.data(), block});
    }
  }

 private:
  static constexpr std::size_t blocks_at_once = 512;

  /// Appends the blocks that have a vertex.
  Block* flag_row(std::int32_t y, Block* out) const {
    const rules::LabelGrid<Sample> image = image_;
    const Sample* above = image.row(std::max(y - 1, 0));
    const Sample* below = image.row(std::min(y, image.rows - 1));
    const bool is_inner = y > 0 && y < image.rows;
    const auto add = [&](std::size_t x, std::uint64_t bits) {
      *out = {bits, rules::grid_point(y, static_cast<std::int64_t>(x))};
      out += bits != 0 ? 1 : 0;
    };
    const auto add_side = [&](std::size_t x, std::size_t pixel) {
      const auto label = image.read(below[pixel]);
      add(x, is_inner ? label != image.read(above[pixel]) : !image.is_void(label));
    };
    const std::size_t count = image.columns - 1;
    add_side(0, 0);
    if (is_inner) {
      flag_blocks(count, add, [=](std::size_t x) {
        const auto a = image.read(above[x]);
        const auto b = image.read(above[x + 1]);
        const auto c = image.read(below[x]);
        const auto d = image.read(below[x + 1]);
        return ((a != b) | (c != d)) & ((a != c) | (b != d));
      });
    } else {
      flag_blocks(count, add,
                  [=](std::size_t x) { return image.read(below[x]) != image.read(below[x + 1]); });
    }
    add_side(count + 1, count);
    return out;
  }

  void add_vertices(std::span<const Block> blocks) {
    points_.clear();
    points_.resize(blocks.size() * select_width + 3);
    rules::GridPoint* end = points_.data();
    for (auto [bits, first] : blocks) {
      // Four at a time, writing up to three too many, leaves fewer loop exits to mispredict.
      rules::GridPoint* point = std::exchange(end, end + std::popcount(bits));
      for (; bits != 0; point += 4) {
        for (int k = 0; k < 4; ++k, bits &= bits - 1) point[k] = first + std::countr_zero(bits);
      }
    }
    const std::span points(points_.data(), end);
    const rules::LabelGrid<Sample> image = image_;
    out_.resize(out_.size() + points.size());
    PixelCorner* out = out_.end() - points.size();
    for (const rules::GridPoint point : points) {
      const std::int32_t y = rules::row_of(point);
      const std::int32_t x = rules::column_of(point);
      const bool is_inner = y > 0 && y < image.rows && x > 0 && x < image.columns;
      *out++ = is_inner ? image.inner_corner(y, x) : outer_corner(y, x);
    }
  }

  [[nodiscard, gnu::noinline]] PixelCorner outer_corner(std::int32_t y, std::int32_t x) const {
    return image_.corner(y, x);
  }

  const rules::LabelGrid<Sample> image_;
  Array<PixelCorner>& out_;
  Buffer<Block> blocks_;
  Array<rules::GridPoint> points_;
};

template <class Sample>
Array<PixelCorner> vertices_of(const Workers& workers, const rules::LabelGrid<Sample>& image) {
  const std::int32_t height = 1 + (1 << 20) / image.columns;
  std::vector<Array<PixelCorner>> parts(image.rows / height + 1);
  workers.for_each(parts.size(), [&](std::size_t part) {
    const auto first = static_cast<std::int32_t>(part * height);
    // Enough for most images, and never touched if not needed.
    parts[part].reserve(std::min(height, image.rows) * static_cast<std::size_t>(image.columns) /
                        16);
    VertexLister<Sample> lister(image, parts[part]);
    vectorised(workers.instruction_set(),
               [&] { lister.add_rows(first, std::min(first + height, image.rows + 1)); });
  });
  std::size_t size = 0;
  for (const auto& part : parts) size += part.size();
  Array<PixelCorner> all = std::move(parts.front());
  all.reserve(size);
  for (const auto& part : std::span(parts).subspan(1)) all.append(part);
  return all;
}

}  // namespace

Array<PixelCorner> find_vertices(const Workers& workers, const rules::AnyLabelGrid& image) {
  return std::visit([&](const auto& typed) { return vertices_of(workers, typed); }, image);
}

}  // namespace transect::cpu
