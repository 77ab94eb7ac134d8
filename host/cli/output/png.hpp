#pragma once

#include <string>

#include "transect/bake.hpp"

namespace transect::cli {

/// An RGBA image as a picture embeds it.
[[nodiscard]] std::string base64_png(const Image& image);

}  // namespace transect::cli
