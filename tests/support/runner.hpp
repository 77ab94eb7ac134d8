#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "transect/transect.hpp"

namespace transect::test {

/// Makes a call on host data, or on a copy in device memory that has the same strides, and returns
/// the result on the host. Output starts as garbage, so a byte that is not written shows.
class Runner {
 public:
  explicit Runner(Context context, Memory memory = Memory::host)
      : context_(std::move(context)), memory_(memory) {}

  /// One thread without wide vectors: the bytes that every other way of running must match.
  static const Runner& plainest();

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] Memory memory() const { return memory_; }

  template <class T>
  Buffer<Relation> classify(const Segments<T>& ab, const Segments<T>& cd) const;
  template <class T>
  Buffer<Intersection<T>> intersect(const Segments<T>& ab, const Segments<T>& cd) const;
  template <class T>
  Buffer<Clip<T>> clip(const Segments<T>& segments, const ConvexPolygons<T>& polygon) const;
  template <class T>
  Buffer<Clip<T>> clip(const Segments<T>& segments, const ConvexPolygons<T>& polygons,
                       std::span<const std::uint32_t> which) const;
  [[nodiscard]] Lines isolines(const Raster& raster, const std::vector<double>& levels) const;
  [[nodiscard]] Bands isobands(const Raster& raster, const std::vector<double>& levels) const;
  [[nodiscard]] StackLines isolines(const RasterStack& stack,
                                    const std::vector<double>& levels) const;
  [[nodiscard]] StackBands isobands(const RasterStack& stack,
                                    const std::vector<double>& levels) const;
  [[nodiscard]] Region trace(const IsoFunction& f, const TraceOptions& options) const;
  [[nodiscard]] std::optional<ValueRange> value_range(const Raster& raster) const;

 private:
  Context context_;
  Memory memory_;
};

}  // namespace transect::test
