#include "cli/output/replacement.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace transect::cli {
namespace {

namespace fs = std::filesystem;

// What the folder holds beside the new files.
constexpr const char* some_aside = "moving";  // Old files, while some may still be in place.
constexpr const char* all_aside = "moved";    // The same folder once none is.

bool is_taken(const fs::path& place) { return fs::exists(fs::symlink_status(place)); }

}  // namespace

void Replacement::carry_out(std::span<const fs::path> places) const {
  if (places.size() == 1) {
    fs::rename(new_files() / target_.filename(), target_);
    return flush_to_disk(target_.parent_path());
  }
  // A power cut must keep the steps in their order, so each is flushed before the next.
  fs::create_directory(folder_ / some_aside);
  flush_to_disk(folder_);
  flush_to_disk(target_.parent_path());
  for (const fs::path& place : places) {
    if (!is_taken(place)) continue;
    fs::rename(place, folder_ / some_aside / place.filename());
    flush_to_disk(target_.parent_path());
  }
  fs::rename(folder_ / some_aside, folder_ / all_aside);
  settle();
}

void Replacement::settle() const {
  if (is_taken(folder_ / all_aside)) {
    move_in(new_files());
  } else if (is_taken(folder_ / some_aside)) {
    move_in(folder_ / some_aside);
  }
}

std::vector<fs::path> Replacement::places_of(const fs::path& files) const {
  std::vector<fs::path> places{target_};
  if (!is_taken(files)) return places;  // The folder's removal was cut short.
  for (const fs::directory_entry& entry : fs::directory_iterator(files)) {
    const fs::path place = target_.parent_path() / entry.path().filename();
    if (place != target_) places.push_back(place);
  }
  return places;
}

void Replacement::move_in(const fs::path& from) const {
  if (is_taken(target_)) return;  // It never left, or it has come, or the user has made another.
  flush_to_disk(folder_);
  std::vector<fs::path> places = places_of(from);
  std::ranges::reverse(places);
  for (const fs::path& place : places) {
    if (!is_taken(from / place.filename())) continue;
    fs::rename(from / place.filename(), place);
    flush_to_disk(target_.parent_path());
  }
}

void flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int failure = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  // Some file systems cannot flush a folder, and a folder may be for writing only.
  if (failure != 0 && failure != EINVAL && failure != ENOTSUP && failure != EACCES) {
    throw fs::filesystem_error("cannot flush", path, {failure, std::generic_category()});
  }
}

}  // namespace transect::cli
