#pragma once

#include <filesystem>
#include <span>
#include <utility>
#include <vector>

namespace transect::cli {

/// Puts the files of an output in the place of the old ones. No system call renames several files,
/// so the old ones move into a folder beside the output, and then the new ones move out of it. The
/// main file leaves first and comes last, so that no mixture looks complete. All the state is in
/// that folder, so another run can settle what a killed one began.
///
/// Failures are `std::filesystem::filesystem_error`.
class Replacement {
 public:
  Replacement() = default;
  /// `target` is the output's main file, and lies beside `folder`. Both are absolute.
  Replacement(std::filesystem::path folder, std::filesystem::path target)
      : folder_(std::move(folder)), target_(std::move(target)) {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path new_files() const { return folder_ / "files"; }
  /// The paths that the main file, which comes first, and the other new files are to have.
  [[nodiscard]] std::vector<std::filesystem::path> new_places() const {
    return places_of(new_files());
  }

  /// `places` are `new_places`, and then any old files that are to go without a successor.
  void carry_out(std::span<const std::filesystem::path> places) const;

  /// Undoes or completes a replacement that was cut short. Until then the folder must stay.
  void settle() const;

 private:
  [[nodiscard]] std::vector<std::filesystem::path> places_of(
      const std::filesystem::path& files) const;
  void move_in(const std::filesystem::path& from) const;

  std::filesystem::path folder_;
  std::filesystem::path target_;
};

/// Waits until a file or a folder is on the disk.
void flush_to_disk(const std::filesystem::path& path);

}  // namespace transect::cli
