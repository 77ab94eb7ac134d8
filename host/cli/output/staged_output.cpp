#include "cli/output/staged_output.hpp"

#include <algorithm>
#include <vector>

#include "cli/file_error.hpp"
#include "cli/gdal/dataset.hpp"

namespace transect::cli {
namespace {

namespace fs = std::filesystem;

/// The files that readers would take as part of `target`, and that would be stale beside a new one.
std::vector<fs::path> sidecars_of(const fs::path& target) {
  std::vector<fs::path> sidecars;
  const std::string extension = extension_of(target);
  if (extension == "shp") {
    for (const char* other : {"prj", "qpj", "cpg", "qix", "sbn", "sbx"}) {
      sidecars.push_back(fs::path(target).replace_extension(other));
    }
  } else if (extension == "gpkg" || extension == "sqlite") {
    for (const char* suffix : {"-wal", "-shm", "-journal"}) {
      sidecars.emplace_back(target.string() + suffix);
    }
  } else if (extension == "tif" || extension == "tiff") {
    for (const char* suffix : {".aux.xml", ".ovr", ".msk"}) {
      sidecars.emplace_back(target.string() + suffix);
    }
  }
  return sidecars;
}

fs::path resolved(const std::string& name) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(name), error);
  if (error) throw write_error(name, error.value());
  return target;
}

}  // namespace

StagedOutput::StagedOutput(const std::string& name, bool overwrite)
    : name_(name), overwrite_(overwrite), target_(resolved(name)), folder_(target_, name) {
  require_replaceable(target_, name);
}

void StagedOutput::require_replaceable(const fs::path& file, const std::string& shown) const {
  const fs::file_status status = fs::status(file);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status)) throw FileError(shown, "exists and is not a regular file");
  if (!overwrite_) throw FileError(shown, "exists; add --overwrite to replace it");
}

void StagedOutput::commit() try {
  // Or a power cut could leave the new name on an empty file. Some file systems also report a full
  // disk only now.
  const Replacement& replacement = folder_.replacement();
  for (const auto& entry : fs::recursive_directory_iterator(replacement.folder())) {
    flush_to_disk(entry.path());
  }

  if (!fs::exists(replacement.new_files() / target_.filename())) {
    throw FileError(
        name_, "the format writes no file of this name; give its main extension, in lower case");
  }

  const auto signals_wait = hold_off_signals();
  std::vector<fs::path> places = replacement.new_places();
  for (const fs::path& sidecar : sidecars_of(target_)) {
    if (fs::exists(sidecar) && std::ranges::count(places, sidecar) == 0) places.push_back(sidecar);
  }
  for (const fs::path& place : places) {
    require_replaceable(place, place);
    if (!fs::exists(place)) continue;
    std::error_code ignored;  // Some file systems have no permissions.
    fs::permissions(replacement.new_files() / place.filename(), fs::status(place).permissions(),
                    ignored);
  }
  replacement.carry_out(places);
} catch (const fs::filesystem_error& error) {
  throw write_error(name_, error.code().value());
}

}  // namespace transect::cli
