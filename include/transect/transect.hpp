#pragma once

#include "transect/clip.hpp"
#include "transect/context.hpp"
#include "transect/error.hpp"
#include "transect/isolines.hpp"
#include "transect/pairs.hpp"
