#pragma once

#include <memory>

#include "backend/query_steps.hpp"
#include "runtime/workers.hpp"

namespace transect::cpu {

/// The workers must outlive them.
[[nodiscard]] std::shared_ptr<detail::QuerySteps<Memory::host>> query_steps(const Workers& workers);

}  // namespace transect::cpu
