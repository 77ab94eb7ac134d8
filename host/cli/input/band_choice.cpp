#include "cli/input/band_choice.hpp"

#include <cpl_string.h>

#include <algorithm>

#include "cli/file_error.hpp"
#include "cli/input/band_time.hpp"

namespace transect::cli {
namespace {

/// Each once, and no more than a line holds.
std::string listed_choices(const std::vector<std::string>& words) {
  constexpr std::size_t most = 12;
  std::vector<std::string> different;
  for (const std::string& word : words) {
    if (different.size() > most) break;
    if (std::ranges::find(different, word) == different.end()) different.push_back(word);
  }
  if (different.size() > most) different.back() = "... " + words.back();
  std::string text;
  for (const std::string& word : different) text += (text.empty() ? "" : ", ") + word;
  return text;
}

/// Of DRIVER:"file":variable.
std::string variable_in(const std::string& subdataset) {
  const std::size_t quote = subdataset.rfind("\":");
  const std::size_t colon = quote != std::string::npos ? quote + 1 : subdataset.rfind(':');
  return subdataset.substr(
      std::min(subdataset.find_first_not_of('/', colon + 1), subdataset.size()));
}

bool is_coordinate(const std::string& variable) {
  CPLString name(variable.substr(variable.rfind('/') + 1));
  name.tolower();
  for (const char* ending : {"_bnds", "_bounds"}) {
    if (name.endsWith(ending)) return true;
  }
  const CPLStringList names(
      CSLTokenizeString("x y lon lat longitude latitude nav_lon nav_lat time"));
  return names.FindString(name) >= 0;
}

std::string variable_of(GDALRasterBandH band) {
  for (const char* key : {"NETCDF_VARNAME", "GRIB_ELEMENT"}) {
    if (const char* name = GDALGetMetadataItem(band, key, nullptr)) return name;
  }
  return GDALGetDescription(band);
}

/// Keeps the bands whose `word` passes the test. A message calls that word `what`.
template <class Word, class Test>
void keep_bands(const std::string& path, const std::string& what,
                std::vector<GDALRasterBandH>& bands, const Word& word, const Test& test) {
  std::vector<std::string> others;
  std::erase_if(bands, [&](GDALRasterBandH band) {
    const std::string own = word(band);
    if (!own.empty()) others.push_back(own);
    return !test(own);
  });
  if (!bands.empty()) return;
  throw FileError(
      path,
      "has no " + what + (others.empty() ? ", nor any other" : ", only " + listed_choices(others)));
}

}  // namespace

std::optional<std::string> subdataset_of(const std::string& path, const Dataset& file,
                                         const std::string& variable) {
  const bool has_bands = GDALGetRasterCount(file.get()) != 0;
  if (has_bands && variable.empty()) return std::nullopt;
  std::vector<std::string> names;
  std::vector<std::string> fields;
  std::string field;
  for (int i = 1;; ++i) {
    const std::string key = "SUBDATASET_" + std::to_string(i) + "_NAME";
    const char* subdataset =
        CSLFetchNameValue(GDALGetMetadata(file.get(), "SUBDATASETS"), key.c_str());
    if (subdataset == nullptr) break;
    names.push_back(variable_in(subdataset));
    if (names.back() == variable || '/' + names.back() == variable) return subdataset;
    if (is_coordinate(names.back())) continue;
    fields.push_back(names.back());
    field = subdataset;
  }
  if (has_bands || names.empty()) return std::nullopt;
  if (!variable.empty())
    throw FileError(path, "has no variable " + variable + ", only " + listed_choices(names));
  if (fields.size() == 1) return field;
  throw FileError(path,
                  "has several subdatasets; name one with --variable: " + listed_choices(names));
}

std::vector<GDALRasterBandH> chosen_bands(const std::string& path, const Dataset& dataset,
                                          const BandChoice& choice) {
  std::vector<GDALRasterBandH> bands;
  for (int i = 1; i <= GDALGetRasterCount(dataset.get()); ++i)
    bands.push_back(GDALGetRasterBand(dataset.get(), i));
  if (bands.empty()) throw FileError(path, "has no band");
  const bool is_subdataset =
      variable_in(GDALGetDescription(dataset.get())) == variable_in(':' + choice.variable);
  if (!choice.variable.empty() && !is_subdataset) {
    keep_bands(
        path, "variable " + choice.variable, bands, variable_of,
        [&](const std::string& name) { return EQUAL(name.c_str(), choice.variable.c_str()); });
  }
  if (!choice.time.empty()) {
    std::string start = choice.time;
    std::ranges::replace(start, ' ', 'T');
    if (start.back() == 'Z') start.pop_back();
    // Whole fields only, so that 1 is not the start of 12.
    keep_bands(path, "time " + choice.time, bands, band_time, [&](const std::string& time) {
      return time.starts_with(start) &&
             std::string_view("-T:\0", 4).find(time[start.size()]) != std::string_view::npos;
    });
  }
  return bands;
}

}  // namespace transect::cli
