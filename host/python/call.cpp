#include "call.hpp"

#include "transect/interrupt.hpp"

namespace transect::python {
namespace {

unsigned long main_thread = 0;

}  // namespace

void remember_main_thread() {
  main_thread = nb::cast<unsigned long>(
      nb::module_::import_("threading").attr("main_thread")().attr("ident"));
}

void without_gil(const std::function<void()>& work) {
  std::exception_ptr raised;
  std::optional<InterruptScope> scope;
  if (PyThread_get_thread_ident() == main_thread) {
    scope.emplace([&raised] {
      const nb::gil_scoped_acquire gil;
      if (PyErr_CheckSignals() < 0) raised = std::make_exception_ptr(nb::python_error());
      return raised != nullptr;
    });
  }
  try {
    const nb::gil_scoped_release released;
    work();
  } catch (...) {
    if (!raised) throw;
  }
  if (raised) std::rethrow_exception(raised);
}

}  // namespace transect::python
