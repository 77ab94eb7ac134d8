#pragma once

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "cli/read_back.hpp"

namespace transect::test {

using Arguments = std::vector<std::string>;

struct Outcome {
  int status;  ///< The exit status, or minus the signal that ended the program.
  std::string out;
  std::string err;
};

struct Surroundings {
  rlim_t largest_file = RLIM_INFINITY;  ///< Writes beyond it fail, as on a full disk.
  rlim_t most_memory = RLIM_INFINITY;
  std::string standard_output{};  ///< A file to use instead of capturing it.
  std::string standard_error{};   ///< Likewise.
};

/// Runs the real program. Each test has an empty working folder of its own.
class CommandFixture : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  [[nodiscard]] pid_t start(const Arguments& arguments,
                            const Surroundings& surroundings = {}) const;
  [[nodiscard]] Outcome wait_for(pid_t program) const;
  [[nodiscard]] Outcome run(const Arguments& arguments,
                            const Surroundings& surroundings = {}) const;

  /// Expects success, and gives the standard output.
  std::string succeed(const Arguments& arguments) const;
  /// Expects success, and gives what was written to `file`.
  [[nodiscard]] ReadLayer layer_from(Arguments arguments,
                                     const std::string& file = "out.fgb") const;
  /// Expects a failure with one line that has all these parts, and no trace in the folder.
  void expect_refusal(const Arguments& arguments, const std::vector<std::string>& parts,
                      const Surroundings& surroundings = {}) const;

 private:
  std::filesystem::path root_;
  std::filesystem::path previous_folder_;
};

void write_file(const std::filesystem::path& path, std::string_view content);
[[nodiscard]] std::string read_file(const std::filesystem::path& path);
/// Everything in the working folder, hidden files too.
[[nodiscard]] std::set<std::string> folder_listing();
[[nodiscard]] bool contains(std::string_view text, std::string_view part);

}  // namespace transect::test
