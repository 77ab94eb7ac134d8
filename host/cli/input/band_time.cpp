#include "cli/input/band_time.hpp"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <cpl_time.h>

#include <cmath>
#include <ctime>
#include <optional>

namespace transect::cli {
namespace {

std::optional<std::string> time_text(double unix_seconds) {
  constexpr double year_9999 = 2.53e11;
  if (!(std::abs(unix_seconds) < year_9999)) return std::nullopt;
  std::tm time{};
  CPLUnixTimeToYMDHMS(std::llround(unix_seconds), &time);
  return CPLSPrintf("%04d-%02d-%02dT%02d:%02d:%02d", time.tm_year + 1900, time.tm_mon + 1,
                    time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec);
}

/// By CF's conventions, in which the units are such as "hours since 1900-01-01 00:00:00 +01:00".
std::optional<std::string> decoded_time(double value, const CPLString& units,
                                        const char* calendar) {
  const CPLStringList words(CSLTokenizeString2(units, " -:TZ+U", 0));
  if (words.Count() < 5) return std::nullopt;
  double seconds = 0;
  for (const auto& [unit, length] :
       {std::pair{"sec", 1}, {"min", 60}, {"hour", 3600}, {"day", 86400}}) {
    if (STARTS_WITH_CI(words[0], unit)) seconds = length;
  }
  const auto number = [&](int i) { return i < words.Count() ? CPLAtof(words[i]) : 0; };
  // The standard calendar is Julian before October 1582.
  const bool is_gregorian =
      EQUAL(calendar, "proleptic_gregorian") ||
      ((EQUAL(calendar, "standard") || EQUAL(calendar, "gregorian")) && number(2) > 1582);
  const bool is_date = number(2) < 10'000 && number(3) >= 1 && number(3) <= 12 && number(4) <= 31;
  const bool is_utc = number(8) == 0 && number(9) == 0;
  if (seconds == 0 || !is_gregorian || !is_date || !is_utc) return std::nullopt;
  std::tm origin{};
  origin.tm_year = static_cast<int>(number(2)) - 1900;
  origin.tm_mon = static_cast<int>(number(3)) - 1;
  origin.tm_mday = static_cast<int>(number(4));
  return time_text(static_cast<double>(CPLYMDHMSToUnixTime(&origin)) + 3600 * number(5) +
                   60 * number(6) + number(7) + value * seconds);
}

}  // namespace

std::string band_time(GDALRasterBandH band) {
  if (const char* valid = GDALGetMetadataItem(band, "GRIB_VALID_TIME", nullptr)) {
    return time_text(CPLAtof(valid)).value_or(valid);
  }
  GDALDatasetH dataset = GDALGetBandDataset(band);
  const char* extra = GDALGetMetadataItem(dataset, "NETCDF_DIM_EXTRA", nullptr);
  const CPLStringList dimensions(CSLTokenizeString2(extra != nullptr ? extra : "", "{,}", 0));
  for (int i = 0; i < dimensions.Count(); ++i) {
    const std::string name = dimensions[i];
    const char* value = GDALGetMetadataItem(band, ("NETCDF_DIM_" + name).c_str(), nullptr);
    const auto attribute = [&](const char* key, const char* otherwise) {
      const char* text = GDALGetMetadataItem(dataset, (name + '#' + key).c_str(), nullptr);
      return CPLString(text != nullptr ? text : otherwise);
    };
    const CPLString units = attribute("units", "");
    if (value == nullptr ||
        !(units.find(" since ") != std::string::npos || EQUAL(name.c_str(), "time")))
      continue;
    return decoded_time(CPLAtof(value), units, attribute("calendar", "standard")).value_or(value);
  }
  return {};
}

}  // namespace transect::cli
