#pragma once

#include <optional>

#include "kernels/index/tree.hpp"

namespace transect::TRANSECT_EXECUTOR {

/// As `QuerySteps::search`.
template <class T>
[[nodiscard]] std::optional<detail::Found<T, executor_memory>> find_matches(
    Executor& executor, const Index<T>& index, const detail::SearchOptions& options,
    const detail::Pass<T>& pass);

}  // namespace transect::TRANSECT_EXECUTOR
