#include "backend_rows.hpp"
#include "run_comparisons.hpp"

// The back ends against one another. It needs no peer, so it can travel to a GPU host.
int main(int argc, char** argv) {
  transect::bench::add_backend_rows();
  return transect::bench::run_comparisons(argc, argv);
}
