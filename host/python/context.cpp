#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <bit>

#include "bindings.hpp"
#include "call.hpp"

namespace transect::python {

void bind_context(nb::module_& core) {
  nb::class_<Context>(core, "Context")
      .def("__init__",
           [](Context* self, int backend, int threads, std::optional<int> instruction_set,
              int device, std::uintptr_t stream, std::size_t device_memory, bool time_transfers) {
             ContextOptions options{.backend = static_cast<Backend>(backend),
                                    .threads = threads,
                                    .device = device,
                                    .stream = std::bit_cast<CUstream_st*>(stream),
                                    .device_memory = device_memory,
                                    .time_transfers = time_transfers};
             if (instruction_set) options.instruction_set = InstructionSet(*instruction_set);
             new (self) Context(options);
           })
      .def_prop_ro(
          "last_backend", [](const Context& self) { return name(self.last_backend()); },
          "What ran the latest call: 'cpu' or 'cuda', and 'auto' before the first.")
      .def_prop_ro("threads", &Context::threads, "The most CPU threads that a call uses.")
      .def_prop_ro(
          "instruction_set", [](const Context& self) { return name(self.instruction_set()); },
          "The vector instructions of the CPU path.")
      .def_prop_ro(
          "transfer_times",
          [](const Context& self) {
            const TransferTimes times = self.transfer_times();
            return nb::make_tuple(times.upload, times.download);
          },
          "Seconds spent uploading and downloading, if the context times its transfers.")
      .def("_take_gpu_counts",
           [](const Context& self) {
             const GpuCounts counts = self.take_gpu_counts();
             return nb::make_tuple(counts.launches, counts.algorithms, counts.waits,
                                   counts.allocations, counts.scratch_bytes);
           })
      .def("release_memory", &Context::release_memory, nb::call_guard<nb::gil_scoped_release>(),
           "Gives back the host and GPU memory that is kept for later calls.")
      .def("synchronize", &Context::synchronize, nb::call_guard<nb::gil_scoped_release>(),
           "Waits for the work on the context's stream.");

  core.def("version", &version);
  core.def("instruction_sets", [] {
    nb::list names;
    for (const InstructionSet set : instruction_sets()) names.append(name(set));
    return names;
  });
  core.def("cuda_support", [] {
    const CudaSupport support = cuda_support();
    nb::list devices;
    for (const CudaDevice& device : support.devices) {
      devices.append(nb::make_tuple(device.name, device.compute_capability, device.memory));
    }
    return nb::make_tuple(devices, support.reason);
  });
}

}  // namespace transect::python
