#pragma once

#include <functional>

#include "polygon/kept_vertices.hpp"
#include "transect/simplify.hpp"

// What simplifying and smoothing have in common: each marks the vertices of some paths, and then
// writes those paths anew.
namespace transect::detail {

/// Applies such an edit to each kind of batch, checking the batch and the options.
class PathEdit {
 public:
  using Write = std::function<Polylines(const Workers&, const polygon::Paths&, double tolerance,
                                        std::span<const std::uint8_t> marks)>;

  /// In plain mode, `mark` is given all paths at once, and otherwise those that lie near.
  PathEdit(const Context& context, double tolerance, const SimplifyOptions& options,
           polygon::MarkPaths mark, Write write);

  Polygons operator()(const PolygonView& polygons) const;
  Region operator()(const Region& region) const;
  Polylines operator()(const LinesView& lines) const;
  Lines operator()(const Lines& lines) const;
  StackLines operator()(const StackLines& lines) const;
  StackBands operator()(const StackBands& bands) const;
  StackRegions operator()(const StackRegions& regions) const;

 private:
  /// `map` is empty, or has a number for each path.
  [[nodiscard]] Polylines edit(const polygon::Paths& paths,
                               std::span<const std::int64_t> map) const;
  template <class Shapes, class Stack>
  [[nodiscard]] auto edit_stack(const Stack& stack) const;

  const Workers& workers_;
  double tolerance_;
  SimplifyOptions options_;
  polygon::MarkPaths mark_;
  Write write_;
};

}  // namespace transect::detail
