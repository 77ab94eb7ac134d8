#pragma once

#include <optional>

#include "tree.hpp"

namespace transect::TRANSECT_KERNELS {

/// As `QuerySteps::search`.
template <class T>
[[nodiscard]] std::optional<detail::Found<T, layer_memory>> find_matches(
    Stream& stream, const Index<T>& index, const detail::Question& question,
    const detail::Pass<T>& pass);

}  // namespace transect::TRANSECT_KERNELS
