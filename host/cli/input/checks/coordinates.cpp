#include "cli/input/checks/coordinates.hpp"

#include <cpl_string.h>

#include <algorithm>
#include <utility>

#include "cli/file_error.hpp"
#include "cli/input/checks/vrt_columns.hpp"
#include "cli/input/columns.hpp"
#include "cli/input/file_text.hpp"

namespace transect::cli {
namespace {

bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

void skip_blanks(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
}

/// Takes what comes before the next blank, comma or parenthesis.
std::string_view take_word(std::string_view& text) {
  const auto ends_word = [](char c) { return is_blank(c) || c == ',' || c == '(' || c == ')'; };
  const std::string_view word(text.begin(), std::ranges::find_if(text, ends_word));
  text.remove_prefix(word.size());
  return word;
}

/// `list` is a part of `text`. Commas join the numbers of a tuple, which has at least `least`.
std::optional<TextFault> tuple_fault(std::string_view text, std::string_view list, int least) {
  int count = 0;
  for (skip_blanks(list); !list.empty(); skip_blanks(list)) {
    const std::string_view word = take_word(list);
    if (!parse_number(word)) return bad_coordinate(text, word);
    ++count;
    skip_blanks(list);
    if (list.starts_with(',')) {
      list.remove_prefix(1);
    } else if (std::exchange(count, 0) < least) {
      return TextFault{static_cast<std::size_t>(word.data() - text.data()), "a position lacks y"};
    }
  }
  return std::nullopt;
}

/// `name` is what messages call the file.
void check_text(const std::string& name, const std::string& path, bool json) {
  const FileText text(path);
  const std::optional<TextFault> fault = (json ? json_fault : xml_fault)(text.view());
  if (!fault) return;
  const std::string_view before = text.view().substr(0, fault->offset);
  throw FileError(name, "line " + std::to_string(std::ranges::count(before, '\n') + 1) +
                            ", column " + std::to_string(before.size() - before.rfind('\n')) +
                            ": " + fault->cause);
}

void check_kml_folder(const std::string& name, const std::string& folder) {
  const CPLStringList entries(VSIReadDirRecursive(folder.c_str()));
  for (int i = 0; i < entries.Count(); ++i) {
    const std::string entry = std::string("/") + entries[i];
    if (extension_of(entry) == "kml") check_text(name + entry, folder + entry, false);
  }
}

void check_file(const std::string& name, const std::string& path, std::string_view driver) {
  VSIStatBufL status;
  if (is_pipe(path) || VSIStatL(path.c_str(), &status) != 0) return;
  const bool json = driver.find("JSON") != std::string_view::npos;
  const bool kml = driver.ends_with("KML");
  if (driver == "OGR_VRT") {
    check_vrt_columns(path);
  } else if (kml && extension_of(path) == "kmz") {
    check_kml_folder(name, "/vsizip/{" + path + '}');
  } else if (kml && VSI_ISDIR(status.st_mode)) {
    check_kml_folder(name, path);
  } else if (json || kml || driver == "GML") {
    check_text(name, path, json);
  }
}

}  // namespace

TextFault bad_coordinate(std::string_view text, std::string_view word) {
  return {static_cast<std::size_t>(word.data() - text.data()),
          word.empty() ? "a coordinate is missing"
                       : "the coordinate " + std::string(word.substr(0, longest_quote)) +
                             " is not a number"};
}

std::optional<TextFault> xml_fault(std::string_view text) {
  for (std::size_t open = text.find('<'); open != std::string_view::npos;) {
    const std::size_t next = text.find('<', open + 1);
    const std::string_view element = text.substr(open + 1, next - open - 1);
    const std::size_t close = element.find('>');
    open = next;
    if (close == std::string_view::npos) continue;
    std::string_view attributes = element.substr(0, close);
    std::string_view tag = take_word(attributes);
    tag.remove_prefix(tag.find(':') + 1);
    // Attributes of `coordinates` may choose other separators.
    const bool tuples = tag == "coordinates" && attributes.empty();
    if (!tuples && tag != "pos" && tag != "posList") continue;
    // These names are too common to be trusted without GML's prefix.
    if (element.starts_with('/') || (!tuples && !element.starts_with("gml:"))) continue;
    if (auto fault = tuple_fault(text, element.substr(close + 1), tuples ? 2 : 1)) return fault;
  }
  return std::nullopt;
}

std::optional<TextFault> wkt_fault(std::string_view text) {
  if (text.starts_with('{')) return json_fault(text);  // GDAL takes that in a WKT column too.
  std::string_view rest = text.substr(std::min(text.find('('), text.size()));
  for (int depth = 0; !rest.empty(); skip_blanks(rest)) {
    const std::string_view word = take_word(rest);
    if (word.empty()) {
      depth += static_cast<int>(rest.front() == '(') - static_cast<int>(rest.front() == ')');
      rest.remove_prefix(1);
      if (depth == 0 && !trimmed(rest).empty()) {
        return TextFault{text.size() - rest.size(), "text follows the end of the geometry"};
      }
    } else if (std::isalpha(static_cast<unsigned char>(word[0])) == 0 && !parse_number(word)) {
      return bad_coordinate(text, word);
    }
  }
  return std::nullopt;
}

void check_coordinates(const std::string& name, const Dataset& dataset) {
  const std::string driver = driver_name(dataset);
  if (driver != "OGR_VRT") {
    std::string path = GDALGetDescription(dataset.get());
    if (same_name(path.substr(0, driver.size() + 1), driver + ':'))
      path.erase(0, driver.size() + 1);
    return check_file(name, path, driver);
  }
  // The VRT itself, its sources, and theirs.
  const CPLStringList files(GDALGetFileList(dataset.get()));
  for (int i = 0; i < files.Count(); ++i) {
    if (GDALDriverH reader = GDALIdentifyDriverEx(files[i], GDAL_OF_VECTOR, nullptr, nullptr)) {
      check_file(files[i], files[i], GDALGetDriverShortName(reader));
    }
  }
}

}  // namespace transect::cli
