#pragma once

// A step includes this to get the whole launch layer, whichever one it is being compiled for.
#include "device_arrays.hpp"
