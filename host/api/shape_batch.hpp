#pragma once

#include <string>

#include "api/query_back_ends.hpp"
#include "polygon/batch.hpp"
#include "transect/lines_view.hpp"
#include "transect/polygon_view.hpp"

namespace transect::detail {

/// Lines or polygons in the caller's memory, which are checked range by range as they are used.
template <Memory Where>
class ShapeBatch {
 public:
  explicit ShapeBatch(const BasicPolygonView<Where>& polygons)
      : view_(polygons), size_(polygons.size()), is_lines_(false) {}
  explicit ShapeBatch(const BasicLinesView<Where>& lines)
      : view_(lines.coords, lines.offsets, {}), size_(lines.size()), is_lines_(true) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t coord_count() const { return view_.coords.size(); }

  /// So many shapes from `first` on. Refuses an invalid one.
  [[nodiscard]] FlatShapes checked(QueryBackEnds& back_ends, std::size_t first,
                                   std::size_t count) const {
    const QuerySteps<Where>& steps = back_ends.steps<Where>();
    const auto range_of = [&](const std::int64_t* offsets, std::size_t items, std::size_t limit) {
      if (items == 0) return OffsetRange{};
      const auto range = steps.answer(CheckOffsets<Where>{offsets, items, limit});
      if (!range) refuse(back_ends.context(), first, count);
      return *range;
    };
    FlatShapes shapes{};
    shapes.shapes = shapes.paths = count;
    shapes.even_odd = view_.fill == Fill::even_odd;
    std::size_t first_path = first;
    if (!is_lines_) {
      shapes.polygon_offsets = view_.polygon_offsets.data() + first;
      const OffsetRange rings = range_of(shapes.polygon_offsets, count,
                                         std::max<std::size_t>(view_.ring_offsets.size(), 1) - 1);
      first_path = rings.first;
      shapes.paths = rings.size();
    }
    shapes.path_offsets = view_.ring_offsets.data() + first_path;
    const OffsetRange coords = range_of(shapes.path_offsets, shapes.paths, view_.coords.size());
    shapes.coords = view_.coords.data() + coords.first;
    shapes.coord_count = coords.size();
    if (steps.answer(CheckPoints<double, Where>{shapes.coords, shapes.coord_count})) {
      refuse(back_ends.context(), first, count);
    }
    return shapes;
  }

 private:
  /// The host's checks name the fault, so that the words are the same for either memory.
  [[noreturn]] void refuse(const Context& context, std::size_t first, std::size_t count) const {
    const auto on_host = [&](auto array) {
      if constexpr (Where == Memory::host) {
        return array;
      } else {
        return download(context, array);
      }
    };
    const auto coords = on_host(view_.coords);
    const auto paths = on_host(view_.ring_offsets);
    const auto polygons = on_host(view_.polygon_offsets);
    using Offsets = std::span<const std::int64_t>;
    if (is_lines_) {
      polygon::check_lines({coords, Offsets(paths).first(first + count + 1)});
    } else {
      polygon::check({coords, paths, Offsets(polygons).first(first + count + 1)});
    }
    throw InvalidInput("the shapes changed during the call");
  }

  BasicPolygonView<Where> view_;  ///< Lines lie where its rings do.
  std::size_t size_;
  bool is_lines_;
};

/// Vertices are numbered in 32 bits, with one to close each ring.
inline void require_few_vertices(const FlatShapes& shapes, const std::string& holder) {
  if (shapes.coord_count + shapes.paths <= std::size_t{1} << 31) return;
  throw InvalidInput(holder + " may have up to 2^31 vertices and rings together, not " +
                     std::to_string(shapes.coord_count + shapes.paths));
}

}  // namespace transect::detail
