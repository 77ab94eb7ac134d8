#include "cli/input/checks/coordinates.hpp"

#include <cpl_string.h>

#include <algorithm>
#include <utility>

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

void check_kml_folder(const std::string& name, const std::string& folder) {
  const CPLStringList entries(VSIReadDirRecursive(folder.c_str()));
  for (int i = 0; i < entries.Count(); ++i) {
    const std::string entry = std::string("/") + entries[i];
    if (extension_of(entry) == "kml") check_xml(name + entry, folder + entry);
  }
}

void check_file(const std::string& name, const std::string& path, std::string_view driver) {
  VSIStatBufL status;
  if (is_pipe(path) || VSIStatL(path.c_str(), &status) != 0) return;
  const bool kml = driver.ends_with("KML");
  if (driver == "OGR_VRT") {
    check_vrt_columns(path);
  } else if (kml && extension_of(path) == "kmz") {
    check_kml_folder(name, "/vsizip/{" + path + '}');
  } else if (kml && VSI_ISDIR(status.st_mode)) {
    check_kml_folder(name, path);
  } else if (kml || driver == "GML") {
    const bool compressed = extension_of(path) == "gz" && !path.starts_with("/vsigzip/");
    check_xml(name, compressed ? "/vsigzip/" + path : path);
  } else if (driver.find("JSON") != std::string_view::npos) {
    const FileText text(path);
    if (const auto fault = json_fault(text.view())) throw located(name, text.view(), *fault);
  }
}

}  // namespace

TextFault bad_coordinate(std::string_view text, std::string_view word) {
  return {static_cast<std::size_t>(word.data() - text.data()),
          word.empty() ? "a coordinate is missing"
                       : "the coordinate " + std::string(word.substr(0, longest_quote)) +
                             " is not a number"};
}

FileError located(const std::string& name, std::string_view text, const TextFault& fault,
                  std::size_t line, std::size_t column) {
  const std::string_view before = text.substr(0, fault.offset);
  const std::size_t lines = std::ranges::count(before, '\n');
  column = lines == 0 ? column + before.size() : before.size() - before.rfind('\n');
  return {name, "line " + std::to_string(line + lines) + ", column " + std::to_string(column) +
                    ": " + fault.cause};
}

std::optional<TextFault> tuple_fault(std::string_view text, int least) {
  std::string_view list = text;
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
