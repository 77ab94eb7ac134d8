#pragma once

#include <cstdint>
#include <vector>

#include "rows.hpp"

// The input of joins and ray casts, and Transect's calls on it.
namespace transect::bench {

/// A join includes building the index. Without queries, the walls are joined with themselves.
template <class T, template <class...> class Array = std::vector>
struct JoinInput {
  Array<Segment<T>> walls;
  Array<Segment<T>> queries;

  [[nodiscard]] double bytes() const { return bytes_in(walls, queries); }
};

template <class T>
JoinInput<T, DeviceBuffer> to_device(const Context& context, const JoinInput<T>& input) {
  return {upload(context, input.walls), upload(context, input.queries)};
}

inline constexpr auto run_join = [](const Context& context, const auto& input) {
  const Walls walls(context, input.walls);
  return (input.queries.size() == 0 ? walls.self_join() : walls.join(input.queries)).pairs;
};

/// Rays are cast into an index that is built already.
struct RayInput {
  std::vector<Segment<float>> walls;
  std::vector<Segment<float>> rays;

  [[nodiscard]] double bytes() const { return bytes_in(rays); }
};

template <Memory Where>
struct IndexedRays {
  Walls<float, Where> walls;
  BufferIn<Where, Segment<float>> rays;
};

inline std::shared_ptr<const IndexedRays<Memory::host>> to_host(const Context& context,
                                                                const RayInput& input) {
  return std::make_shared<IndexedRays<Memory::host>>(
      IndexedRays<Memory::host>{Walls(context, input.walls), buffer_of(input.rays)});
}

inline IndexedRays<Memory::device> to_device(const Context& context, const RayInput& input) {
  return {Walls(context, upload(context, input.walls)), upload(context, input.rays)};
}

inline constexpr auto run_raycast = []<Memory Where>(const Context& context,
                                                     const IndexedRays<Where>& input) {
  auto hits = allocate<Where, RayHit<float>>(context, input.rays.size());
  input.walls.raycast(input.rays, hits);
  return hits;
};

/// A million rays of one length, which start anywhere in the walls' box and point in any direction.
/// A length of 0 means a quarter of the box's longer side.
RayInput with_rays(std::vector<Segment<float>> walls, double length = 0);

extern const Work<JoinInput<double>> join_random;
extern const Work<RayInput> rays_level;  ///< Needs the real data.

}  // namespace transect::bench
