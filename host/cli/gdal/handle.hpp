#pragma once

#include <memory>
#include <type_traits>

namespace transect::cli {

template <auto Release>
struct ReleaseWith {
  template <class T>
  void operator()(T* handle) const {
    static_cast<void>(Release(handle));
  }
};

/// Owns a handle of GDAL's C API, such as `Handle<OGRFeatureH, OGR_F_Destroy>`.
template <class Pointer, auto Release>
using Handle = std::unique_ptr<std::remove_pointer_t<Pointer>, ReleaseWith<Release>>;

}  // namespace transect::cli
