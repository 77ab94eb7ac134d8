#pragma once

#include "bench/random.hpp"

namespace transect::test {

using bench::Random;

}  // namespace transect::test
