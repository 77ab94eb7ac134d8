#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/input/shape_input.hpp"
#include "cli/output/destination.hpp"

namespace transect::cli {

/// Writes shapes that were made from a layer's features. Each has the field `source`, then the
/// command's own fields, then its feature's attributes.
class DerivedLayer {
 public:
  /// The shapes of the layer. A picture shows the input and all of `coords`.
  struct Shapes {
    std::size_t count;
    bool multi;  ///< Whether any is.
    std::span<const Point<double>> coords{};
    std::optional<GeometryKind> kind{};  ///< By default the input's.
  };
  /// The input's own features.
  [[nodiscard]] static Shapes features_of(const ShapeInput& input);

  DerivedLayer(const std::string& name, const ShapeInput& input, std::span<const Field> own_fields,
               const Shapes& shapes, Destination& destination);

  void write(std::size_t feature, const Geometry& shape, std::span<const Value> own_values = {});
  void finish() { writer_->finish(); }

 private:
  const Source& source_;
  std::unique_ptr<FeatureWriter> writer_;
  std::vector<Value> values_;
};

}  // namespace transect::cli
