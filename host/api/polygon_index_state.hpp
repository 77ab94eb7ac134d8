#pragma once

#include "api/query_back_ends.hpp"
#include "transect/polygon_view.hpp"

namespace transect::detail {

/// What a `PolygonIndex` holds: its polygons as chains, a tree over those for joins and visibility,
/// and a location tree. Each is made, on each back end, when it is first used.
class PolygonIndexState : public QueryBackEnds {
 public:
  /// Refuses invalid polygons. `queries` is the memory that they will come from.
  PolygonIndexState(const Context& context, const PolygonView& polygons, Memory queries);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool has_divided_polygons() const { return cpu_shapes_.has_divided_polygons; }
  /// The length for a query's chains to have, so that each has few candidates.
  [[nodiscard]] double reach() const { return reach_; }

  template <Memory Side>
  [[nodiscard]] const ChainedShapes<Side>& shapes_with_tree();
  template <Memory Side>
  [[nodiscard]] rules::LocationTree regions();

  /// As `QueryBackEnds::run`.
  template <Memory Where, class Job>
  auto run(std::size_t queries, double bus_bytes, const Job& job) {
    constexpr std::size_t bytes_per_vertex = 24;  // With the arrays beside the vertices, about.
    const std::size_t own =
        is_on_gpu_.is_made() ? 0 : bytes_per_vertex * cpu_shapes_.vertices.size();
    return QueryBackEnds::run<Where>(queries, bus_bytes + static_cast<double>(own), job);
  }

 private:
  template <Memory Side>
  ChainedShapes<Side>& shapes();
  const LocationArrays<Memory::host>& cpu_regions();

  std::size_t size_;
  ChainedShapes<Memory::host> cpu_shapes_;
  double reach_;
  ChainedShapes<Memory::device> gpu_shapes_;
  Lazy<bool> is_on_gpu_;
  Lazy<bool> has_cpu_tree_;
  Lazy<bool> has_gpu_tree_;
  Lazy<LocationArrays<Memory::host>> cpu_regions_;
  Lazy<LocationArrays<Memory::device>> gpu_regions_;
};

[[nodiscard]] LocationArrays<Memory::device> upload_regions(
    const Context& context, const LocationArrays<Memory::host>& regions);

}  // namespace transect::detail
