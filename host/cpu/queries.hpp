#pragma once

#include <memory>

#include "backend/index.hpp"
#include "runtime/workers.hpp"

namespace transect::cpu {

/// The workers must outlive them.
template <class T>
[[nodiscard]] std::shared_ptr<detail::QuerySteps<T, Memory::host>> query_steps(
    const Workers& workers);

}  // namespace transect::cpu
