#include "cli/demo/cave.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "cli/batch_geometry.hpp"
#include "cli/commands/segment_rows.hpp"
#include "cli/demo/rate.hpp"
#include "cli/output/svg_writer.hpp"
#include "transect/decompose.hpp"
#include "transect/expression.hpp"
#include "transect/simplify.hpp"
#include "transect/walls.hpp"

// The constants are chosen for the look of the picture.
namespace transect::cli {
namespace {

constexpr Box cave_bounds{0, 0, 1200, 600};
/// Rock all round the edge, and wherever the noise is low.
constexpr const char* cave_expression =
    "min(min(x, 1200 - x, y, 600 - y)/260 - 0.16 + 0.13*fractal_noise(x/70, y/70, 3, 3),"
    "    0.06 + fractal_noise(x/115, y/80, 3, 7))";

struct Lamp {
  Point<double> at;
  std::uint32_t colour;
};

constexpr std::array<Lamp, 8> lamps{{{{270, 318}, 0x4fc3ff},
                                     {{640, 262}, 0xffb347},
                                     {{990, 392}, 0xff6f91},
                                     {{735, 520}, 0x4fe3b0},
                                     {{385, 222}, 0xb69cff},
                                     {{205, 528}, 0xff8a5c},
                                     {{850, 178}, 0x5c9dff},
                                     {{190, 82}, 0xd8e86a}}};
constexpr std::size_t rays_per_lamp = 125'000;

std::vector<Segment<double>> edges_of(const Polygons& polygons) {
  std::vector<Segment<double>> edges;
  for (std::size_t ring = 0; ring + 1 < polygons.ring_offsets.size(); ++ring) {
    for (auto i = polygons.ring_offsets[ring] + 1; i < polygons.ring_offsets[ring + 1]; ++i) {
      edges.push_back({polygons.coords[i - 1], polygons.coords[i]});
    }
  }
  return edges;
}

/// Each is long enough to cross the cave, and so meets a wall.
std::vector<Segment<double>> lamp_rays() {
  const double length = std::hypot(cave_bounds.x1, cave_bounds.y1);
  std::vector<Segment<double>> rays(lamps.size() * rays_per_lamp);
  for (std::size_t i = 0; i < rays_per_lamp; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / rays_per_lamp;
    const Point<double> step{length * std::cos(angle), length * std::sin(angle)};
    for (std::size_t lamp = 0; lamp < lamps.size(); ++lamp) {
      const Point<double> at = lamps[lamp].at;
      rays[lamp * rays_per_lamp + i] = {at, {at.x + step.x, at.y + step.y}};
    }
  }
  return rays;
}

void draw_lights(const Pieces& lit, std::span<const Segment<double>> rays,
                 std::span<const RayHit<double>> hits, SvgWriter& picture) {
  constexpr double reach = 400;
  for (std::size_t i = 0; i < lit.size(); ++i) {
    const Lamp& lamp = lamps[lit.source[i]];
    picture.draw_glow(geometry_at(lit, i), lamp.at, reach, lamp.colour);
  }
  constexpr std::size_t rays_drawn = 100;
  for (std::size_t first = 0; const Lamp& lamp : lamps) {
    std::vector<Point<double>> spokes;
    for (std::size_t i = first; i < first + rays_per_lamp; i += rays_per_lamp / rays_drawn) {
      spokes.insert(spokes.end(), {lamp.at, point_at(rays[i], hits[i].t)});
    }
    picture.draw_glow({GeometryKind::line, spokes}, lamp.at, reach, lamp.colour);
    picture.sketch({GeometryKind::point, {&lamp.at, 1}}, {0xffffff, 7});
    first += rays_per_lamp;
  }
}

void draw_rock(const Pieces& pieces, SvgWriter& picture) {
  constexpr std::array<std::uint32_t, 5> slates{0x34465c, 0x3d5169, 0x2d3d51, 0x465c77, 0x384b62};
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    picture.sketch(geometry_at(pieces, i),
                   {.colour = slates[i % slates.size()], .width = 0.7, .solid = true});
  }
}

}  // namespace

void show_cave(Job& job, StagedOutput& picture_file) {
  std::vector<std::pair<std::string, std::string>> captions;
  const auto report = [&](const Rate& rate, const std::string& work, std::size_t items,
                          const char* unit) {
    const std::string counted = work + ' ' + std::to_string(items) + ' ' + unit;
    rate.print_as(counted, items, unit);
    captions.emplace_back(counted, rate.time_text());
  };

  const Expression cave(cave_expression);
  Rate tracing;
  const Region rock = tracing.measure(job, [&](const Context& context) {
    return trace(context, cave, {.bounds = cave_bounds, .cell = {1, 1}});
  });
  report(tracing, "trace", static_cast<std::size_t>(cave_bounds.x1 * cave_bounds.y1), "cells");

  Rate simplifying;
  const Region outlines =
      simplifying.measure(job, [&](const Context& context) { return simplify(context, rock, 1); });
  report(simplifying, "simplify", rock.coords.size(), "vertices");

  Rate decomposing;
  const Pieces pieces = decomposing.measure(job, [&](const Context& context) {
    return decompose_convex(context, outlines, {.max_vertices = 8});
  });
  report(decomposing, "cut into", pieces.size(), "convex pieces");

  const std::vector<Segment<double>> walls = edges_of(outlines);
  std::array<Point<double>, lamps.size()> places{};
  std::ranges::transform(lamps, places.begin(), &Lamp::at);
  Rate lighting;
  const Pieces lit = lighting.measure(job, [&](const Context& context) {
    return Walls(context, walls).visible_from(places, cave_bounds);
  });
  report(lighting, "light", lit.size(), "regions");

  const std::vector<Segment<double>> rays = lamp_rays();
  Rate casting;
  const auto hits = casting.measure(job, [&](const Context& context) {
    Buffer<RayHit<double>> found(rays.size());
    Walls(context, walls).raycast(rays, found);
    return found;
  });
  report(casting, "cast", rays.size(), "rays");

  job.write([&] {
    constexpr double caption_room = 44;
    SvgWriter picture(
        &picture_file, {},
        {.title = "A cave, traced, simplified, cut into convex pieces and lit by lamps",
         .low = {0, -caption_room},
         .high = {cave_bounds.x1, cave_bounds.y1}});
    draw_lights(lit, rays, hits, picture);
    draw_rock(pieces, picture);
    for (std::size_t i = 0; i < captions.size(); ++i) {
      const double share = (static_cast<double>(i) + 0.5) / static_cast<double>(captions.size());
      picture.draw_label({share * cave_bounds.x1, -caption_room + 20}, captions[i].first);
      picture.draw_label({share * cave_bounds.x1, -caption_room}, captions[i].second);
    }
    picture.finish();
  });
}

}  // namespace transect::cli
