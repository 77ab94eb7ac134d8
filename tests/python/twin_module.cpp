#include <nanobind/nanobind.h>

#include "twin/twin.hpp"

// Lets the Python tests run the device path without a GPU.
NB_MODULE(transect_twin, module) {
  module.def("adopt", [](transect::Context& context, std::size_t device_memory) {
    context = transect::twin::context(
        {.backend = transect::Backend::cuda, .device_memory = device_memory});
  });
}
