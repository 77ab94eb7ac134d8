#include <embree3/rtcore.h>

#include <array>
#include <memory>

#include "peers/query_peers.hpp"

namespace transect::bench {
namespace {

using Device = std::shared_ptr<RTCDeviceTy>;
using Scene = std::shared_ptr<RTCSceneTy>;

Scene build(const Device& device, const std::vector<Segment<float>>& walls) {
  Scene scene(rtcNewScene(device.get()), rtcReleaseScene);
  RTCGeometry quads = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_QUAD);
  using Vertex = std::array<float, 3>;
  auto* vertices = static_cast<Vertex*>(rtcSetNewGeometryBuffer(
      quads, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vertex), 4 * walls.size()));
  auto* corners = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
      quads, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4, 4 * sizeof(unsigned), walls.size()));
  for (unsigned i = 0; i < 4 * walls.size(); ++i) {
    const Point<float> end = (i + 1) % 4 < 2 ? walls[i / 4].start : walls[i / 4].end;
    vertices[i] = {end.x, end.y, i % 4 < 2 ? -1.0F : 1.0F};
    corners[i] = i;
  }
  rtcCommitGeometry(quads);
  rtcAttachGeometry(scene.get(), quads);
  rtcReleaseGeometry(quads);
  rtcCommitScene(scene.get());
  return scene;
}

Buffer<float> cast(const Scene& scene, const std::vector<Segment<float>>& rays) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  Buffer<float> t(rays.size());
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto [from, to] = rays[i];
    RTCRayHit query;
    query.ray = {from.x, from.y, 0, 0, to.x - from.x, to.y - from.y, 0, 0, 1, ~0U, 0, 0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene.get(), &context, &query);
    t[i] = query.hit.geomID != RTC_INVALID_GEOMETRY_ID ? query.ray.tfar : 2;
  }
  return t;
}

Device one_thread_device() {
  Device device(rtcNewDevice("threads=1"), rtcReleaseDevice);
  require(device != nullptr, "Embree does not start");
  return device;
}

}  // namespace

Run prepare_embree_build(const RayInput& input) {
  return timed([device = one_thread_device(), &input] { return build(device, input.walls); });
}

Run prepare_embree(const RayInput& input) {
  const Scene scene = build(one_thread_device(), input.walls);
  require_same_hits(input, cast(scene, input.rays));
  return timed([scene, &input] { return cast(scene, input.rays); });
}

}  // namespace transect::bench
