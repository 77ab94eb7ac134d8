#pragma once

#include "bench/same_bytes.hpp"

namespace transect::test {

using bench::same_bytes;

}  // namespace transect::test
