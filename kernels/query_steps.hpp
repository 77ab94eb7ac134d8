#pragma once

#include <memory>

#include "backend/index.hpp"
#include "layer.hpp"

namespace transect::TRANSECT_KERNELS {

/// The stream must outlive them.
template <class T>
[[nodiscard]] std::unique_ptr<detail::QuerySteps<T, layer_memory>> query_steps_on(Stream& stream);

}  // namespace transect::TRANSECT_KERNELS
