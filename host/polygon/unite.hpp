#pragma once

#include "polygon/combiner.hpp"

namespace transect::polygon {

/// Whether shapes may share edges, as the polygons of a map do.
enum class Borders : std::uint8_t { apart, shared };

/// Appends the union of shapes, none of which has a negative winding number anywhere. Where many
/// overlap, near ones are united first, so that few crossings within the union are ever found.
void unite(Combiner& combiner, std::span<const Rings> shapes, Borders borders, PieceList& pieces);

/// The second of those ways, for shapes that are known to be crowded.
void unite_in_stages(const Workers& workers, std::span<const Rings> shapes, PieceList& pieces);

}  // namespace transect::polygon
