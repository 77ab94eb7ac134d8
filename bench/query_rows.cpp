#include "backend_rows.hpp"
#include "named_works.hpp"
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
}

}  // namespace transect::bench
