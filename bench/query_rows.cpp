#include "backend_rows.hpp"
#include "named_works.hpp"
#include "support/scenes.hpp"
#include "support/shared_path.hpp"

namespace transect::bench {

void add_query_rows() {
  constexpr std::pair<const char*, Layout> layouts[] = {
      {"random", Layout::random},       {"lattice", Layout::lattice},
      {"clustered", Layout::clustered}, {"long-walls", Layout::long_walls},
      {"copies", Layout::copies},       {"stray", Layout::stray}};

  for (const auto& [name, layout] : layouts) {
    add_rows(joins<double>(std::string("join-") + name, million, layout), run_join);
  }
  if (test::has_shared_data()) add_rows(rays_level, run_raycast);
  for (const auto& [name, layout] : layouts) {
    add_rows(rays(std::string("rays-") + name, million, layout), run_raycast);
  }
  add_rows(rays("rays-endless", million, Layout::random, 1e9), run_raycast);
  if (test::has_shared_data()) add_rows(sweeps_level, run_sweep(agent_radius));

  // 30,000 walls. Nearly every ray hits, and a short segment meets about one wall.
  constexpr std::size_t count = 30'000;
  const auto add_walls = [](const std::string& name, const auto& make_walls, double length) {
    const auto input = [=](double reach) {
      Random random(5);
      RayInput made{make_walls(), std::vector<Segment<float>>(count)};
      for (Segment<float>& ray : made.rays)
        ray = any_direction<float>(random, {random.real(0, 1), random.real(0, 1)}, reach);
      return made;
    };
    add_rows(Work<RayInput>("slanted-rays-" + name, count, [=] { return input(0.25); }),
             run_raycast);
    add_rows(
        Work<RayInput>("slanted-join-" + name, count, [=] { return input(length); }),
        [](const Context&, const auto& indexed) { return indexed.walls.join(indexed.rays).pairs; });
  };
  add_walls(
      "short",
      [] {
        Random random(1);
        return test::scattered<float>(random, count, 0.007);
      },
      0.007);
  for (const auto& [name, slant] : slants) {
    add_walls(name, [kind = slant] { return slanted_walls<float>(kind, count); }, 6e-5);
  }
}

}  // namespace transect::bench
