#pragma once

#include "transect/clip.hpp"
#include "transect/context.hpp"
#include "transect/error.hpp"
#include "transect/expression.hpp"
#include "transect/functions.hpp"
#include "transect/isobands.hpp"
#include "transect/isolines.hpp"
#include "transect/pairs.hpp"
#include "transect/stack.hpp"
#include "transect/stream.hpp"
#include "transect/trace.hpp"
