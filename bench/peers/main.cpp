#include "backend_rows.hpp"
#include "peers/peers.hpp"
#include "run_comparisons.hpp"

// The back ends and the peers in one run.
int main(int argc, char** argv) {
  using namespace transect::bench;
  add_backend_rows();
  add_detour_rows();
  add_geos_rows();
  add_cgal_rows();
  add_python_rows();
  add_polygon_rows();
  add_query_peer_rows();
  return run_comparisons(argc, argv);
}
