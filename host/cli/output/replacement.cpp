#include "cli/output/replacement.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace transect::cli {
namespace {

namespace fs = std::filesystem;

// What the folder holds beside the new files. With links:
constexpr const char* old_files = "old";         // Hard links.
constexpr const char* waiting_links = "links";   // They take the files' places.
constexpr const char* current_link = "current";  // To the old files, and then to the new.
constexpr const char* next_link = "next";
constexpr const char* kept_file = "kept";
// Without:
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
  const bool linked = prepare_links(places);
  flush_to_disk(folder_);
  flush_to_disk(target_.parent_path());
  if (linked) {
    switch_links(places);
  } else {
    move_aside(places);
  }
  settle();
}

void Replacement::settle() const {
  if (is_taken(folder_ / all_aside)) {
    move_in(new_files());
  } else if (is_taken(folder_ / some_aside)) {
    move_in(folder_ / some_aside);
  } else if (is_taken(folder_ / current_link)) {
    settle_links();
  }
}

std::vector<fs::path> Replacement::places_of(std::initializer_list<fs::path> folders) const {
  std::vector<fs::path> places{target_};
  // A folder may be gone, if its removal was cut short.
  for (const fs::path& folder : folders) {
    if (!is_taken(folder)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path place = target_.parent_path() / entry.path().filename();
      if (std::ranges::count(places, place) == 0) places.push_back(place);
    }
  }
  return places;
}

fs::path Replacement::link_text(const fs::path& place) const {
  return folder_.filename() / current_link / place.filename();
}

bool Replacement::prepare_links(std::span<const fs::path> places) const try {
  fs::create_directory(folder_ / old_files);
  fs::create_directory(folder_ / waiting_links);
  for (const fs::path& place : places) {
    // A link of the user's would lead elsewhere from the folder, and no folder can replace a link.
    if (fs::is_symlink(place) || fs::is_directory(new_files() / place.filename())) return false;
    if (is_taken(place)) fs::create_hard_link(place, folder_ / old_files / place.filename());
    fs::create_symlink(link_text(place), folder_ / waiting_links / place.filename());
  }
  for (const fs::path& passed : {folder_, folder_ / old_files, new_files()}) {
    fs::permissions(passed, fs::perms::group_exec | fs::perms::others_exec, fs::perm_options::add);
  }
  flush_to_disk(folder_ / old_files);
  fs::create_symlink(new_files().filename(), folder_ / next_link);
  fs::create_symlink(old_files, folder_ / current_link);
  return true;
} catch (const fs::filesystem_error&) {
  return false;
}

void Replacement::switch_links(std::span<const fs::path> places) const {
  // SQLite opens no journal that is a link, but looks for it where the main file's link leads.
  for (const fs::path& place : places)
    fs::rename(folder_ / waiting_links / place.filename(), place);
  flush_to_disk(target_.parent_path());
  fs::rename(folder_ / next_link, folder_ / current_link);
}

/// After a kill, the user may have given the links other names, as a backup.
void Replacement::keep_renamed_links() const {
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(target_.parent_path(), unreadable)) {
    if (!entry.is_symlink()) continue;
    const fs::path text = fs::read_symlink(entry);
    if (text != link_text(text) || text == link_text(entry) || !entry.exists()) continue;
    fs::remove(folder_ / kept_file);
    fs::create_hard_link(target_.parent_path() / text, folder_ / kept_file);
    fs::rename(folder_ / kept_file, entry);
  }
}

void Replacement::settle_links() const {
  flush_to_disk(folder_);
  keep_renamed_links();
  for (const fs::path& place : places_of({new_files(), folder_ / old_files})) {
    if (!fs::is_symlink(place) || fs::read_symlink(place) != link_text(place)) continue;
    const fs::path file = folder_ / current_link / place.filename();
    if (is_taken(file)) {
      fs::rename(file, place);
    } else {
      fs::remove(place);
    }
  }
  flush_to_disk(target_.parent_path());
  fs::remove(folder_ /
             current_link);  // Nothing leads through it now, so nothing is left to settle.
}

void Replacement::move_aside(std::span<const fs::path> places) const {
  fs::create_directory(folder_ / some_aside);
  flush_to_disk(folder_);
  for (const fs::path& place : places) {
    if (!is_taken(place)) continue;
    fs::rename(place, folder_ / some_aside / place.filename());
    flush_to_disk(target_.parent_path());
  }
  fs::rename(folder_ / some_aside, folder_ / all_aside);
}

void Replacement::move_in(const fs::path& from) const {
  if (is_taken(target_)) return;  // It never left, or it has come, or the user has made another.
  flush_to_disk(folder_);
  std::vector<fs::path> places = places_of({from});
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
