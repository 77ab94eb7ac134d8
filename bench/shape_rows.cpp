// The polygon layer and baking, which run on the CPU. An item is a vertex, or a pixel.
#include <cmath>

#include "backend_rows.hpp"
#include "named_works.hpp"
#include "support/awkward_rings.hpp"
#include "support/terrain.hpp"

namespace transect::bench {
namespace {

struct ShapeInput {
  PolygonBuilder polygons;

  [[nodiscard]] double bytes() const { return bytes_in(PolygonView(polygons).coords); }
};

/// Wavy rings of unit size in rows of 1,000, which lie on y = `origin` and above.
Work<ShapeInput> rings(const std::string& name, std::size_t vertices, int each, double origin = 0) {
  const auto make = [=] {
    test::Random random(6);
    ShapeInput input;
    const int corners = static_cast<int>(std::clamp<std::size_t>(vertices, 3, each));
    for (std::size_t i = 0; i * corners < vertices; ++i) {
      const std::size_t row = i / 1000;
      const Point<double> centre{2.5 * static_cast<double>(i % 1000),
                                 origin + 2.5 * static_cast<double>(row)};
      input.polygons.add(test::blob(random, corners, centre, 1));
    }
    return input;
  };
  return {name, vertices, make};
}

using Operation = Polygons (*)(const Context&, const PolygonView&);

constexpr std::pair<const char*, Operation> operations[] = {
    {"simple",
     [](const Context& c, const PolygonView& p) -> Polygons { return decompose_simple(c, p); }},
    {"monotone",
     [](const Context& c, const PolygonView& p) -> Polygons { return decompose_monotone(c, p); }},
    {"triangles",
     [](const Context& c, const PolygonView& p) -> Polygons { return decompose_triangles(c, p); }},
    {"convex",
     [](const Context& c, const PolygonView& p) -> Polygons { return decompose_convex(c, p); }},
    {"simplify", [](const Context& c, const PolygonView& p) { return simplify(c, p, 0.01); }},
    {"inflate",
     [](const Context& c, const PolygonView& p) -> Polygons { return inflate(c, p, 1e-7); }},
    {"cut", [](const Context& c, const PolygonView& p) -> Polygons {
       return cut(c, p, {{0, 0.1}, {1, 0.1}});
     }}};

struct SpriteInput {
  test::Grid<std::uint8_t> mask;

  [[nodiscard]] double bytes() const { return bytes_in(mask.samples); }
};

}  // namespace

void add_shape_rows() {
  for (const auto& [series, operation] : operations) {
    const auto run = [call = operation](const Context& context, const ShapeInput& input) {
      return call(context, input.polygons);
    };
    const std::string stem = series;
    add_cpu_rows(rings(stem + "-one-ring", million, million), run);
    add_cpu_rows(rings(stem + "-tiny-rings", 4 * million, 4), run);
    add_cpu_rows(rings(stem + "-far", million, 100, 1e9), run);
    add_sizes(series, 400, [&](const std::string& name, std::size_t vertices) {
      add_cpu_rows(rings(name, vertices, 100), run);
    });
  }
  add_sizes("bake", 150, [](const std::string& name, std::size_t pixels) {
    const auto side = static_cast<int>(std::lround(std::sqrt(pixels)));
    const auto make = [=] { return SpriteInput{test::hills<std::uint8_t>(side, side, 7)}; };
    add_cpu_rows(Work<SpriteInput>(name, pixels, make),
                 [=](const Context& context, const SpriteInput& input) -> Polygons {
                   const Image image{input.mask.samples.data(), side, side, 1};
                   return bake(context, image, {.threshold = 60}).pieces;
                 });
  });
}

}  // namespace transect::bench
