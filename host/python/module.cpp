#include "bindings.hpp"
#include "call.hpp"
#include "transect/error.hpp"
#include "transect/expression.hpp"

namespace transect::python {
namespace {

template <class... More>
void raise(const char* name, const Error& error, const More&... more) {
  const nb::object type = nb::module_::import_("transect._errors").attr(name);
  // A message may quote a few bytes of the caller's text, and so cut a character in two.
  const nb::object message = nb::bytes(error.what()).attr("decode")("utf-8", "replace");
  PyErr_SetObject(type.ptr(), type(message, more...).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const SyntaxError& error) {
    raise("ExpressionError", error, error.column());
  } catch (const InvalidInput& error) {
    raise("InvalidInput", error);
  } catch (const Unavailable& error) {
    raise("Unavailable", error);
  } catch (const OutOfDeviceMemory& error) {
    raise("OutOfDeviceMemory", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

}  // namespace
}  // namespace transect::python

NB_MODULE(_core, core) {
  using namespace transect::python;
  // Objects that are still alive at exit, as in a daemon thread, are no fault of the user's.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  import_numpy();
  remember_main_thread();
  bind_bake(core);
  bind_booleans(core);
  bind_chunks(core);
  bind_context(core);
  bind_contours(core);
  bind_device(core);
  bind_polygons(core);
  bind_queries(core);
  bind_segments(core);
  bind_smoothing(core);
  bind_streaming(core);
  bind_trace(core);
}
