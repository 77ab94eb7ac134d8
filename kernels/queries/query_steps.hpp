#pragma once

#include <memory>

#include "backend/index.hpp"
#include "kernels/executor.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// The executor must outlive them.
template <class T>
[[nodiscard]] std::unique_ptr<detail::QuerySteps<T, executor_memory>> query_steps_on(
    Executor& executor);

}  // namespace transect::TRANSECT_EXECUTOR
