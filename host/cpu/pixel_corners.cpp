#include "cpu/pixel_corners.hpp"

#include <algorithm>
#include <vector>

#include "cpu/select.hpp"
#include "transect/vectorised.hpp"

namespace transect::cpu {
namespace {

using rules::PixelCorner;

/// Lists the vertices of some rows of corners.
template <class Sample>
class VertexLister {
 public:
  VertexLister(const rules::LabelGrid<Sample>& image, Array<PixelCorner>& out)
      : image_(image), out_(out), columns_(select_room(image.columns + select_width)) {}

  void add_row(std::int32_t y) {
    const bool is_inner = y > 0 && y < image_.rows;
    const Sample* above = image_.row(std::max(y - 1, 0));
    const Sample* below = image_.row(std::min(y, image_.rows - 1));
    const std::int32_t last = image_.columns - 1;
    const auto changes = [&](std::int32_t x) {
      return image_.read(above[x]) != image_.read(below[x]);
    };
    if (!is_inner || changes(0)) add_outer(y, 0);
    if (is_inner) {
      const rules::LabelGrid<Sample> image = image_;
      const std::span<const std::uint32_t> chosen = choose([=](std::size_t x) {
        const auto a = image.read(above[x]);
        const auto b = image.read(above[x + 1]);
        const auto c = image.read(below[x]);
        const auto d = image.read(below[x + 1]);
        return ((a != b) | (c != d)) & ((a != c) | (b != d));
      });
      out_.resize(out_.size() + chosen.size());
      PixelCorner* out = out_.end() - chosen.size();
      for (const std::uint32_t x : chosen) {
        *out++ = image.inner_corner(above, below, y, static_cast<std::int32_t>(x + 1));
        asm volatile("");  // As a vector loop, this would be slower.
      }
    } else {
      for (const std::uint32_t x : choose(
               [&](std::size_t i) { return image_.read(below[i]) != image_.read(below[i + 1]); })) {
        add_outer(y, static_cast<std::int32_t>(x + 1));
      }
    }
    if (!is_inner || changes(last)) add_outer(y, last + 1);
  }

 private:
  [[gnu::noinline]] void add_outer(std::int32_t y, std::int32_t x) {
    const PixelCorner corner = image_.corner(y, x);
    if (corner.is_vertex()) out_.push_back(corner);
  }

  /// The columns before the last for which the test holds.
  template <class Test>
  std::span<const std::uint32_t> choose(const Test& test) {
    const std::size_t count = image_.columns - 1;
    std::uint32_t* chosen = columns_.data();
    const std::size_t whole = count / select_width * select_width;
    std::size_t total = select(whole, test, chosen);
    if (whole == 0) {
      for (std::uint32_t x = 0; x < count; ++x) {
        chosen[total] = x;
        total += test(x) ? 1 : 0;
      }
    } else if (whole < count) {
      // The last block overlaps the one before, so that nothing is read past the row.
      const std::size_t first = count - select_width;
      while (total > 0 && chosen[total - 1] >= first) --total;
      const std::size_t more =
          select(select_width, [&](std::size_t i) { return test(first + i); }, chosen + total);
      for (const std::size_t end = total + more; total < end; ++total) chosen[total] += first;
    }
    return {chosen, total};
  }

  const rules::LabelGrid<Sample> image_;
  Array<PixelCorner>& out_;
  Buffer<std::uint32_t> columns_;
};

template <class Sample>
Array<PixelCorner> vertices_of(const Workers& workers, const rules::LabelGrid<Sample>& image) {
  const std::int32_t height = 1 + (1 << 20) / image.columns;
  std::vector<Array<PixelCorner>> parts(image.rows / height + 1);
  workers.for_each(parts.size(), [&](std::size_t part) {
    const auto first = static_cast<std::int32_t>(part * height);
    VertexLister<Sample> lister(image, parts[part]);
    vectorised(workers.instruction_set(), [&] {
      for (std::int32_t y = first; y < std::min(first + height, image.rows + 1); ++y)
        lister.add_row(y);
    });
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
