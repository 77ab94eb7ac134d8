#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "cli/output/feature_writer.hpp"

namespace transect::cli {

enum class CrsSupport : std::uint8_t { any, wgs84_only, none };

/// What a GDAL driver keeps of a layer, as found by writing one and reading it back.
struct FormatTraits {
  std::string_view driver;
  /// Layer creation options that make it keep more.
  std::array<const char*, 2> options{};
  /// What it does to any layer; null if it keeps all values, or reports each one that it changes.
  const char* change = nullptr;
  CrsSupport crs = CrsSupport::any;
  bool keeps_z = true;
  bool keeps_m = false;
  bool keeps_times = true;  ///< Otherwise times, with a date or not, are written as text.
  bool keeps_empty = true;  ///< Features without geometry.
};

[[nodiscard]] const FormatTraits& traits_of(std::string_view driver);

/// Adds a notice for each thing that the format changes in such a layer.
void note_changes(const std::string& file, const FormatTraits& format, const Schema& schema);

}  // namespace transect::cli
