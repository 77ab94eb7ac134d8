// Which arguments can be read as they are. The Python layer asks first, and converts the others;
// asking NumPy the same would cost more than a small call does.
#include <algorithm>
#include <limits>

#include "bindings.hpp"
#include "call.hpp"
#include "rasters.hpp"

namespace transect::python {
namespace {

/// Whether it is a plain Python number that is surely a float64.
bool is_exact(nb::handle number) {
  if (PyFloat_CheckExact(number.ptr())) return true;
  if (!PyLong_CheckExact(number.ptr())) return false;
  constexpr long long limit = 1LL << std::numeric_limits<double>::digits;
  int overflow = 0;
  const long long value = PyLong_AsLongLongAndOverflow(number.ptr(), &overflow);
  return overflow == 0 && -limit <= value && value <= limit;
}

/// The items of a plain list or tuple that holds only such numbers.
std::optional<nb::tuple> exact_items(nb::handle object) {
  if (!PyList_CheckExact(object.ptr()) && !PyTuple_CheckExact(object.ptr())) return std::nullopt;
  const nb::tuple items(object);
  return std::all_of(items.begin(), items.end(), is_exact) ? std::optional(items) : std::nullopt;
}

bool are_exact(nb::handle object, std::size_t count) {
  const auto items = exact_items(object);
  return items && items->size() == count;
}

bool is_row_of(Scalar scalar, nb::handle object) {
  if (!Array::is_plain(object)) return false;
  const Array array(object);
  return array.scalar == scalar && array.dimensions == 1 && array.is_contiguous();
}

/// A row of float64 as it is, or one or several exact numbers as such a row; otherwise None.
nb::object plain_levels(const Context& context, nb::handle levels) {
  if (is_row_of(scalar_of<double>, levels)) return nb::borrow(levels);
  const auto items = is_exact(levels) ? nb::make_tuple(levels) : exact_items(levels);
  if (!items) return nb::none();
  Buffer<double> numbers(items->size());
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = nb::cast<double>(item(*items, i));
  return to_python<double>(context, numbers);
}

/// 4 or 8 for host segments that can be read as they are, and otherwise 0.
std::size_t segment_precision(nb::handle object) {
  if (!Array::is_plain(object)) return 0;
  const Array array(object);
  return array.holds_segments() ? array.scalar.size : 0;
}

/// A contiguous row of host integers as int32, -1 standing for any beyond it; otherwise None.
nb::object narrow_indices(const Context& context, nb::handle object) {
  if (!Array::is_plain(object)) return nb::none();
  const Array array(object);
  if (array.dimensions != 1 || !array.is_contiguous()) return nb::none();
  if (array.scalar == scalar_of<std::int32_t>) return nb::borrow(object);
  if (array.scalar == scalar_of<std::uint32_t>) {
    return numpy_array({array.data, scalar_of<std::int32_t>, array.size(), 0}, nb::borrow(object));
  }
  if (array.scalar != scalar_of<std::int64_t>) return nb::none();
  const std::span<const std::int64_t> wide = array.items<std::int64_t>();
  return row_by_row<std::int32_t, std::int32_t, Memory::host>(context, wide.size(), [&](auto out) {
    std::ranges::transform(wide, out.begin(), [](std::int64_t index) {
      return std::in_range<std::int32_t>(index) ? static_cast<std::int32_t>(index) : -1;
    });
  });
}

/// 4 or 8 for host points that can be read as they are, and otherwise 0.
std::size_t point_precision(nb::handle object) {
  if (!Array::is_plain(object)) return 0;
  const Array array(object);
  const bool fits = (array.scalar == scalar_of<float> || array.scalar == scalar_of<double>) &&
                    array.dimensions == 2 && array.shape[1] == 2 && array.is_contiguous();
  return fits ? array.scalar.size : 0;
}

bool are_offsets(nb::handle object) { return is_row_of(scalar_of<std::int64_t>, object); }

/// Whether they are int64 offsets that can be read as they are, and ascend within [0, count].
bool are_ranges(nb::handle object, std::int64_t count) {
  if (!are_offsets(object)) return false;
  const std::span<const std::int64_t> offsets = Array(object).items<std::int64_t>();
  return !offsets.empty() && offsets.front() >= 0 && offsets.back() <= count &&
         std::ranges::is_sorted(offsets);
}

bool are_polygons(const nb::tuple& arrays) {
  return point_precision(item(arrays, 0)) == sizeof(double) && are_offsets(item(arrays, 1)) &&
         are_offsets(item(arrays, 2));
}

/// Whether it is a host raster, or a stack, that can be read as it is.
bool is_plain_raster(nb::handle object) {
  if (!Array::is_plain(object)) return false;
  const Array array(object);
  return samples_of(array) && has_raster_layout(array);
}

}  // namespace

void bind_arguments(nb::module_& core) {
  const nb::arg given;
  const auto optional = nb::arg().none();
  core.def("is_exact", &is_exact, optional);
  core.def("are_exact", &are_exact, optional, given);
  core.def("plain_levels", &plain_levels, given, optional);
  core.def("segment_precision", &segment_precision, optional);
  core.def("narrow_indices", &narrow_indices);
  core.def("point_precision", &point_precision, optional);
  core.def("are_ranges", &are_ranges, optional, given);
  core.def("are_polygons", &are_polygons);
  core.def("has_raster_layout", [](nb::handle array) { return has_raster_layout(Array(array)); });
  core.def("is_plain_raster", &is_plain_raster, optional);
}

}  // namespace transect::python
