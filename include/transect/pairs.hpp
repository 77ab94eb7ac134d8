#pragma once

#include <span>
#include <string_view>

#include "transect/context.hpp"
#include "transect/rules/records.hpp"
#include "transect/segments.hpp"

namespace transect {

/// A set of relations, such as `Relation::cross | Relation::overlap`.
class RelationMask {
 public:
  constexpr RelationMask() = default;
  constexpr RelationMask(Relation relation) : bits_(1U << static_cast<unsigned>(relation)) {}

  [[nodiscard]] TRANSECT_RULE constexpr bool contains(Relation relation) const {
    return ((bits_ >> static_cast<unsigned>(relation)) & 1U) != 0;
  }
  friend constexpr RelationMask operator|(RelationMask a, RelationMask b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  unsigned bits_ = 0;
};

constexpr RelationMask operator|(Relation a, Relation b) { return RelationMask(a) | b; }

namespace relations {
inline constexpr RelationMask touch = Relation::shared_end | Relation::t_junction;
/// Any common point.
inline constexpr RelationMask meet = Relation::cross | touch | Relation::overlap;
/// What Recast's segment test counts.
inline constexpr RelationMask recast = Relation::cross;
/// What the classic bounding-box and cross-product test counts.
inline constexpr RelationMask classic = Relation::cross | Relation::t_junction;
}  // namespace relations

/// "disjoint", "cross", "touch" (both kinds), "overlap" or "invalid".
[[nodiscard]] std::string_view name(Relation relation);
[[nodiscard]] std::string_view name(Place place);

/// Writes how `ab[i]` meets `cd[i]`, exactly. A pair with an invalid coordinate gets
/// `Relation::invalid`. The three lengths must be equal, and may be zero.
void classify(const Context& context, const Segments<float>& ab, const Segments<float>& cd,
              std::span<Relation> out);
void classify(const Context& context, const Segments<double>& ab, const Segments<double>& cd,
              std::span<Relation> out);
void classify(const Context& context, const DeviceSegments<float>& ab,
              const DeviceSegments<float>& cd, DeviceSpan<Relation> out);
void classify(const Context& context, const DeviceSegments<double>& ab,
              const DeviceSegments<double>& cd, DeviceSpan<Relation> out);

/// As `classify`, and also where. Parameters are within 1e-5 (float32) or 1e-12 (float64) of the
/// truth, times max(1, |t|); exactly 0 or 1 at an end; and within [0, 1] on the segment.
void intersect(const Context& context, const Segments<float>& ab, const Segments<float>& cd,
               std::span<Intersection<float>> out);
void intersect(const Context& context, const Segments<double>& ab, const Segments<double>& cd,
               std::span<Intersection<double>> out);
void intersect(const Context& context, const DeviceSegments<float>& ab,
               const DeviceSegments<float>& cd, DeviceSpan<Intersection<float>> out);
void intersect(const Context& context, const DeviceSegments<double>& ab,
               const DeviceSegments<double>& cd, DeviceSpan<Intersection<double>> out);

/// The distance between `ab[i]` and `cd[i]`: 0 exactly if they meet, and otherwise within 1e-5
/// (float32) or 1e-12 (float64) of the truth, relatively. NaN for an invalid coordinate.
void segment_distances(const Context& context, const Segments<float>& ab, const Segments<float>& cd,
                       std::span<float> out);
void segment_distances(const Context& context, const Segments<double>& ab,
                       const Segments<double>& cd, std::span<double> out);
void segment_distances(const Context& context, const DeviceSegments<float>& ab,
                       const DeviceSegments<float>& cd, DeviceSpan<float> out);
void segment_distances(const Context& context, const DeviceSegments<double>& ab,
                       const DeviceSegments<double>& cd, DeviceSpan<double> out);

}  // namespace transect
