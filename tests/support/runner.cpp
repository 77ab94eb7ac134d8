#include "support/runner.hpp"

#include <algorithm>
#include <cstdlib>
#include <variant>

#include "support/garbage.hpp"

namespace transect::test {
namespace {

/// Copies views to the card and keeps the copies alive.
class Uploads {
 public:
  explicit Uploads(const Context& context) : context_(context) {}

  template <class T>
  DeviceSegments<T> operator()(const Segments<T>& segments) {
    const SegmentColumns<T>& from = segments.columns();
    const auto count = static_cast<std::ptrdiff_t>(segments.size());
    if (from.packed()) {
      const T* first = copy(from.x0, count, 4, 4);
      return {{first, first + 1, first + 2, first + 3, 4}, segments.size()};
    }
    const auto column = [&](const T* first) { return copy(first, count, from.stride, 1); };
    return {{column(from.x0), column(from.y0), column(from.x1), column(from.y1), from.stride},
            segments.size()};
  }

  DeviceRaster operator()(const Raster& raster) {
    const std::int64_t stride = raster.row_stride != 0 ? raster.row_stride : raster.columns;
    const Samples samples = std::visit(
        [&](const auto* first) -> Samples {
          return copy(first, raster.rows, stride, raster.columns);
        },
        raster.samples);
    return {samples,       raster.rows,      raster.columns, raster.row_stride,
            raster.nodata, raster.transform, raster.grid};
  }

  DeviceRasterStack operator()(const RasterStack& stack) {
    Raster tall = stack.first;
    tall.rows *= stack.count;
    DeviceRasterStack copy{(*this)(tall), stack.count};
    copy.first.rows = stack.first.rows;
    return copy;
  }

 private:
  /// Copies exactly the memory that the rows span, so that the sanitizers see a read past it.
  template <class T>
  const T* copy(const T* first, std::ptrdiff_t rows, std::ptrdiff_t stride, std::ptrdiff_t width) {
    if (rows <= 0 || width <= 0 || first == nullptr) return nullptr;
    const std::ptrdiff_t last = (rows - 1) * stride;
    const std::ptrdiff_t lowest = std::min<std::ptrdiff_t>(last, 0);
    const std::span<const T> spanned(first + lowest, std::abs(last) + width);
    copies_.push_back(upload(context_, std::as_bytes(spanned)));
    return reinterpret_cast<const T*>(copies_.back().data()) - lowest;
  }

  const Context& context_;
  std::vector<DeviceBuffer<std::byte>> copies_;
};

/// Runs `call(out)` on garbage in host memory.
template <class Record, class Call>
Buffer<Record> fill_on_host(std::size_t size, const Call& call) {
  Buffer<Record> out = garbage<Record>(size);
  call(std::span(out));
  return out;
}

/// Runs `call(uploads, out)` on garbage in device memory.
template <class Record, class Call>
Buffer<Record> fill_on_device(const Context& context, std::size_t size, const Call& call) {
  Uploads uploads(context);
  DeviceBuffer<Record> out = upload(context, garbage<Record>(size));
  call(uploads, out.span());
  return download(context, out);
}

template <class Record, class T, class Call>
Buffer<Record> run_pairs(const Context& context, Memory memory, const Segments<T>& ab,
                         const Segments<T>& cd, const Call& call) {
  if (memory == Memory::host) {
    return fill_on_host<Record>(ab.size(), [&](auto out) { call(context, ab, cd, out); });
  }
  return fill_on_device<Record>(context, ab.size(), [&](Uploads& uploads, auto out) {
    call(context, uploads(ab), uploads(cd), out);
  });
}

/// `which` is an index array, or nothing.
template <class T, class... Which>
Buffer<Clip<T>> run_clip(const Context& context, Memory memory, const Segments<T>& segments,
                         const ConvexPolygons<T>& polygons, const Which&... which) {
  if (memory == Memory::host) {
    return fill_on_host<Clip<T>>(
        segments.size(), [&](auto out) { clip(context, segments, polygons, which..., out); });
  }
  return fill_on_device<Clip<T>>(context, segments.size(), [&](Uploads& uploads, auto out) {
    clip(context, uploads(segments), DeviceConvexPolygons<T>(context, polygons),
         upload(context, which)..., out);
  });
}

template <class Input, class Call>
auto run_contours(const Context& context, Memory memory, const Input& input,
                  const std::vector<double>& levels, const Call& call) {
  if (memory == Memory::host) return call(context, input, levels);
  Uploads uploads(context);
  return download(context, call(context, uploads(input), levels));
}

constexpr auto call_isolines = [](const auto&... arguments) { return isolines(arguments...); };
constexpr auto call_isobands = [](const auto&... arguments) { return isobands(arguments...); };

}  // namespace

const Runner& Runner::plainest() {
  static const Runner runner(Context(
      {.backend = Backend::cpu, .threads = 1, .instruction_set = InstructionSet::baseline}));
  return runner;
}

template <class T>
Buffer<Relation> Runner::classify(const Segments<T>& ab, const Segments<T>& cd) const {
  return run_pairs<Relation>(context_, memory_, ab, cd,
                             [](const auto&... arguments) { transect::classify(arguments...); });
}

template <class T>
Buffer<Intersection<T>> Runner::intersect(const Segments<T>& ab, const Segments<T>& cd) const {
  return run_pairs<Intersection<T>>(context_, memory_, ab, cd, [](const auto&... arguments) {
    transect::intersect(arguments...);
  });
}

template <class T>
Buffer<Clip<T>> Runner::clip(const Segments<T>& segments, const ConvexPolygons<T>& polygon) const {
  return run_clip(context_, memory_, segments, polygon);
}

template <class T>
Buffer<Clip<T>> Runner::clip(const Segments<T>& segments, const ConvexPolygons<T>& polygons,
                             std::span<const std::uint32_t> which) const {
  return run_clip(context_, memory_, segments, polygons, which);
}

Lines Runner::isolines(const Raster& raster, const std::vector<double>& levels) const {
  return run_contours(context_, memory_, raster, levels, call_isolines);
}

Bands Runner::isobands(const Raster& raster, const std::vector<double>& levels) const {
  return run_contours(context_, memory_, raster, levels, call_isobands);
}

StackLines Runner::isolines(const RasterStack& stack, const std::vector<double>& levels) const {
  return run_contours(context_, memory_, stack, levels, call_isolines);
}

StackBands Runner::isobands(const RasterStack& stack, const std::vector<double>& levels) const {
  return run_contours(context_, memory_, stack, levels, call_isobands);
}

Region Runner::trace(const IsoFunction& f, const TraceOptions& options) const {
  if (memory_ == Memory::host) return transect::trace(context_, f, options);
  return download(context_, trace_on_device(context_, f, options));
}

std::optional<ValueRange> Runner::value_range(const Raster& raster) const {
  if (memory_ == Memory::host) return transect::value_range(context_, raster);
  Uploads uploads(context_);
  return transect::value_range(context_, uploads(raster));
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define INSTANTIATE(T)                                                                       \
  template Buffer<Relation> Runner::classify(const Segments<T>&, const Segments<T>&) const;  \
  template Buffer<Intersection<T>> Runner::intersect(const Segments<T>&, const Segments<T>&) \
      const;                                                                                 \
  template Buffer<Clip<T>> Runner::clip(const Segments<T>&, const ConvexPolygons<T>&) const; \
  template Buffer<Clip<T>> Runner::clip(const Segments<T>&, const ConvexPolygons<T>&,        \
                                        std::span<const std::uint32_t>) const;
// NOLINTEND(bugprone-macro-parentheses)
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace transect::test
