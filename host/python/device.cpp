// What `transect.DeviceArray` needs: DLPack capsules both ways, and copies.
#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "backend/gpu.hpp"
#include "bindings.hpp"
#include "call.hpp"

namespace transect::python {
namespace {

/// Holds a producer's tensor, and gives it back when Python lets go.
nb::tuple open_capsule(const nb::ndarray<nb::ro>& tensor) {
  nb::list shape;
  nb::list strides;
  for (std::size_t axis = 0; axis < tensor.ndim(); ++axis) {
    shape.append(tensor.shape(axis));
    strides.append(tensor.stride(axis));
  }
  const nb::capsule owner(new nb::ndarray<nb::ro>(tensor), [](void* kept) noexcept {
    delete static_cast<nb::ndarray<nb::ro>*>(kept);
  });
  const nb::dlpack::dtype type = tensor.dtype();
  return nb::make_tuple(std::bit_cast<std::uintptr_t>(tensor.data()), shape, strides,
                        nb::make_tuple(type.code, type.bits, type.lanes), owner);
}

nb::ndarray<nb::array_api> exporter(std::uintptr_t address, const std::vector<std::size_t>& shape,
                                    const std::vector<std::int64_t>& strides, std::uint8_t code,
                                    std::uint8_t bits, int device, nb::handle owner) {
  return {std::bit_cast<void*>(address),
          shape.size(),
          shape.data(),
          owner,
          strides.data(),
          {code, bits, 1},
          nb::device::cuda::value,
          device};
}

/// Tells a consumer that it alone has the memory. Only a versioned tensor has flags to say so.
void mark_copied(nb::handle capsule) {
  struct VersionedTensorStart {
    std::uint32_t version[2];
    void* manager;
    void (*deleter)(void*);
    std::uint64_t flags;
  };
  constexpr std::uint64_t is_copied = 2;
  constexpr const char* name = "dltensor_versioned";
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) return;
  static_cast<VersionedTensorStart*>(PyCapsule_GetPointer(capsule.ptr(), name))->flags |= is_copied;
}

}  // namespace

void bind_device(nb::module_& core) {
  core.def("open_capsule", &open_capsule);
  core.def("exporter", &exporter);
  core.def("mark_copied", &mark_copied);
  core.def("while_current", [](const Context& context, const nb::callable& work) {
    nb::object result;
    detail::gpu_of(context)->while_current([&] { result = work(); });
    return result;
  });
  core.def("wait_for_device", &detail::wait_for_device, nb::call_guard<nb::gil_scoped_release>());
  core.def("upload", [](const Context& context, nb::handle bytes) {
    const auto items = Array(bytes).items<std::uint8_t>();
    auto copy = call(context, many_items, [&] { return upload(context, items); });
    return to_python<std::uint8_t>(context, copy);
  });
  core.def("copy_on_device", [](const Context& context, std::uintptr_t address, std::size_t size) {
    auto copy = call(context, many_items, [&] {
      DeviceBuffer<std::uint8_t> bytes(context, size);
      if (size > 0)
        detail::gpu_of(context)->copy(bytes.data(), std::bit_cast<void*>(address), size);
      context.synchronize();
      return bytes;
    });
    return to_python<std::uint8_t>(context, copy);
  });
  core.def("download", [](const Context& context, std::uintptr_t address, std::size_t size) {
    const DeviceSpan<std::uint8_t> bytes(std::bit_cast<std::uint8_t*>(address), size);
    auto copy = call(context, many_items, [&] { return download(context, bytes); });
    return to_python<std::uint8_t>(context, copy);
  });
}

}  // namespace transect::python
