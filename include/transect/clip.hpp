#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "transect/context.hpp"
#include "transect/convex_polygons.hpp"
#include "transect/rules/records.hpp"
#include "transect/segments.hpp"

namespace transect {

/// Clips every segment against `polygon`, a batch of exactly one. Grazing a corner or running
/// along an edge is a hit. Parameters are as accurate as those of `intersect`, and
/// t_enter <= t_exit. A segment with an invalid coordinate gets `ClipStatus::invalid`.
/// `out` is as long as `segments`. T is float or double.
template <class T>
void clip(const Context& context, const std::type_identity_t<Segments<T>>& segments,
          const ConvexPolygons<T>& polygon, std::span<Clip<std::type_identity_t<T>>> out);
template <class T>
void clip(const Context& context, const std::type_identity_t<DeviceSegments<T>>& segments,
          const DeviceConvexPolygons<T>& polygon, DeviceSpan<Clip<std::type_identity_t<T>>> out);

/// Clips segment i against polygon `which[i]`. An index past the batch gets `ClipStatus::invalid`.
template <class T>
void clip(const Context& context, const std::type_identity_t<Segments<T>>& segments,
          const ConvexPolygons<T>& polygons, std::span<const std::uint32_t> which,
          std::span<Clip<std::type_identity_t<T>>> out);
template <class T>
void clip(const Context& context, const std::type_identity_t<DeviceSegments<T>>& segments,
          const DeviceConvexPolygons<T>& polygons, DeviceSpan<const std::uint32_t> which,
          DeviceSpan<Clip<std::type_identity_t<T>>> out);

}  // namespace transect
