#pragma once

#include <nanobind/nanobind.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "transect/device_memory.hpp"
#include "transect/segments.hpp"

// Arrays between Python and the library, without copies. The Python layer has already converted
// what cannot be read in place, so the refusals here only guard memory.
namespace transect::python {

namespace nb = nanobind;

/// A type of number, as NumPy tells them apart.
struct Scalar {
  char kind;
  std::size_t size;

  bool operator==(const Scalar&) const = default;
};

template <class T>
inline constexpr Scalar scalar_of{std::is_same_v<T, bool>       ? 'b'
                                  : std::is_floating_point_v<T> ? 'f'
                                  : std::is_signed_v<T>         ? 'i'
                                                                : 'u',
                                  sizeof(T)};

/// A view of a NumPy array or a `transect.DeviceArray`, which the caller keeps alive.
struct Array {
  explicit Array(nb::handle object);

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool is_contiguous() const;
  /// Of shape (n, 4) or (n, 2, 2), and float32 or float64.
  [[nodiscard]] bool holds_segments() const;

  /// The numbers, taken as items of type T.
  template <class T, class Number = T, Memory Where = Memory::host>
  [[nodiscard]] SpanIn<Where, const T> items() const {
    require(scalar == scalar_of<Number> && memory == Where && is_contiguous());
    return SpanIn<Where, const T>(static_cast<const T*>(data), size() * sizeof(Number) / sizeof(T));
  }

  template <class T, Memory Where>
  [[nodiscard]] BasicSegments<T, Where> segments() const {
    require(scalar == scalar_of<T> && memory == Where && holds_segments());
    const T* start = static_cast<const T*>(data);
    const std::ptrdiff_t to_y = strides[dimensions - 1];
    const T* end = start + (dimensions == 2 ? 2 * to_y : strides[1]);
    return {{start, start + to_y, end, end + to_y, strides[0]}, static_cast<std::size_t>(shape[0])};
  }

  /// Calls `work.operator()<T, Where>()` for the array's floating-point type and memory.
  template <class Work>
  auto visit(const Work& work) const {
    if (memory == Memory::host) {
      return scalar.size == 4 ? work.template operator()<float, Memory::host>()
                              : work.template operator()<double, Memory::host>();
    }
    return scalar.size == 4 ? work.template operator()<float, Memory::device>()
                            : work.template operator()<double, Memory::device>();
  }

  static void require(bool readable);

  void* data = nullptr;
  Memory memory = Memory::host;
  Scalar scalar{};
  int dimensions = 0;
  std::array<std::int64_t, 3> shape{};
  std::array<std::int64_t, 3> strides{};  ///< In numbers, not bytes.
};

/// Without the reference counting of `tuple[i]`.
inline nb::handle item(const nb::tuple& tuple, std::size_t i) {
  Array::require(i < tuple.size());
  return PyTuple_GetItem(tuple.ptr(), static_cast<Py_ssize_t>(i));
}

/// The items of an array that may be None.
template <class T, Memory Where = Memory::host, class Number = T>
SpanIn<Where, const T> items_or_none(nb::handle array) {
  return array.is_none() ? SpanIn<Where, const T>() : Array(array).items<T, Number, Where>();
}

/// Must run before any other function here.
void import_numpy();

/// Contiguous rows of numbers; one dimension if there are no columns.
struct Table {
  void* data;
  Scalar scalar;
  std::size_t rows;
  std::size_t columns;
};

/// The array keeps its owner alive, if it has one.
nb::object numpy_array(const Table& table, nb::object owner);
nb::object device_array(const Context& context, const Table& table, const nb::object& owner);

/// Hands a buffer over to Python. An item of several numbers becomes a row.
template <class Number, template <class> class Storage, class T>
nb::object to_python(const Context& context, Storage<T>& buffer) {
  auto* kept = new Storage<T>(std::move(buffer));
  nb::capsule owner(kept, [](void* data) noexcept { delete static_cast<Storage<T>*>(data); });
  const std::size_t numbers = sizeof(T) / scalar_of<Number>.size;
  const Table table{kept->data(), scalar_of<Number>, kept->size(), numbers == 1 ? 0 : numbers};
  if constexpr (std::is_same_v<Storage<T>, Buffer<T>>) {
    return numpy_array(table, std::move(owner));
  } else {
    return device_array(context, table, owner);
  }
}

}  // namespace transect::python
