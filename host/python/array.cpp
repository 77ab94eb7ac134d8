#include "array.hpp"

// NumPy's own interface is used because the buffer protocol would double the cost of a small call.
#define NPY_NO_DEPRECATED_API NPY_1_23_API_VERSION
#include <numpy/arrayobject.h>

#include <bit>

namespace transect::python {
namespace {

PyArrayObject* as_numpy(nb::handle object) {
  return reinterpret_cast<PyArrayObject*>(object.ptr());
}

int type_number(Scalar scalar) {
  constexpr std::array signed_types{NPY_INT8, NPY_INT16, NPY_INT32, NPY_INT64};
  constexpr std::array unsigned_types{NPY_UINT8, NPY_UINT16, NPY_UINT32, NPY_UINT64};
  if (scalar.kind == 'b') return NPY_BOOL;
  if (scalar.kind == 'f') return scalar.size == 4 ? NPY_FLOAT32 : NPY_FLOAT64;
  return (scalar.kind == 'i' ? signed_types : unsigned_types).at(std::countr_zero(scalar.size));
}

Scalar scalar_in(nb::handle dtype) {
  Array::require(PyArray_DescrCheck(dtype.ptr()));
  const auto* description = reinterpret_cast<PyArray_Descr*>(dtype.ptr());
  return {description->kind, static_cast<std::size_t>(PyDataType_ELSIZE(description))};
}

}  // namespace

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

Array::Array(nb::handle object) {
  if (PyArray_Check(object.ptr())) {
    const PyArrayObject* array = as_numpy(object);
    require(PyArray_CheckExact(object.ptr()) && PyArray_ISBEHAVED_RO(array) &&
            PyArray_ISNUMBER(array) && PyArray_NDIM(array) <= 3);
    data = PyArray_DATA(array);
    scalar = scalar_in(reinterpret_cast<PyObject*>(PyArray_DESCR(array)));
    dimensions = PyArray_NDIM(array);
    for (int axis = 0; axis < dimensions; ++axis) {
      shape[axis] = PyArray_DIM(array, axis);
      strides[axis] = PyArray_STRIDE(array, axis);
    }
  } else {
    memory = Memory::device;
    data = std::bit_cast<void*>(nb::cast<std::uintptr_t>(object.attr("address")));
    scalar = scalar_in(object.attr("dtype"));
    dimensions = nb::cast<int>(object.attr("ndim"));
    require(dimensions <= 3);
    for (int axis = 0; axis < dimensions; ++axis) {
      shape[axis] = nb::cast<std::int64_t>(object.attr("shape")[axis]);
      strides[axis] = nb::cast<std::int64_t>(object.attr("strides")[axis]);
    }
  }
  for (std::int64_t& stride : strides) stride >>= std::countr_zero(scalar.size);
}

std::size_t Array::size() const {
  std::size_t count = 1;
  for (int axis = 0; axis < dimensions; ++axis) count *= shape[axis];
  return count;
}

bool Array::is_contiguous() const {
  std::int64_t step = 1;
  for (int axis = dimensions - 1; axis >= 0; step *= shape[axis--]) {
    if (shape[axis] > 1 && strides[axis] != step) return size() == 0;
  }
  return true;
}

bool Array::holds_segments() const {
  return (scalar == scalar_of<float> || scalar == scalar_of<double>) &&
         (dimensions == 2 ? shape[1] == 4 : dimensions == 3 && shape[1] == 2 && shape[2] == 2);
}

void Array::require(bool readable) {
  if (!readable) throw nb::type_error("this array cannot be read in place");
}

nb::object numpy_array(const Table& table, nb::object owner) {
  const npy_intp shape[] = {static_cast<npy_intp>(table.rows),
                            static_cast<npy_intp>(table.columns)};
  nb::object array = nb::steal(PyArray_SimpleNewFromData(table.columns == 0 ? 1 : 2, shape,
                                                         type_number(table.scalar), table.data));
  // Given no memory, NumPy brings its own.
  const bool needs_owner = table.data != nullptr && owner.is_valid();
  if (!array.is_valid() ||
      (needs_owner && PyArray_SetBaseObject(as_numpy(array), owner.release().ptr()) < 0)) {
    throw nb::python_error();
  }
  return array;
}

nb::object device_array(const Context& context, const Table& table, const nb::object& owner) {
  const nb::object dtype =
      nb::steal(reinterpret_cast<PyObject*>(PyArray_DescrFromType(type_number(table.scalar))));
  const nb::object shape =
      table.columns == 0 ? nb::make_tuple(table.rows) : nb::make_tuple(table.rows, table.columns);
  return nb::module_::import_("transect._device")
      .attr("DeviceArray")(std::bit_cast<std::uintptr_t>(table.data), shape, dtype,
                           nb::find(context), owner);
}

}  // namespace transect::python
