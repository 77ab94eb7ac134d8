#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <map>

#include "cli/command_fixture.hpp"
#include "cli/file_error.hpp"
#include "cli/output/staged_output.hpp"

namespace transect::test {
namespace {

struct Mishap {
  int renames_before = -1;  ///< Negative for never.
  bool kills = true;        ///< Or else that rename fails.
};

Mishap& mishap() {
  static Mishap planned;
  return planned;
}

}  // namespace
}  // namespace transect::test

// This takes the place of the C library's, in this program only.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int rename(const char* from, const char* to) noexcept {
  auto& mishap = transect::test::mishap();
  if (mishap.renames_before-- != 0) return renameat(AT_FDCWD, from, AT_FDCWD, to);
  if (mishap.kills) std::raise(SIGKILL);
  errno = EIO;
  return -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace transect::test {
namespace {

namespace fs = std::filesystem;

using Files = std::map<std::string, std::string>;

const Files old_shapes{{"out.shp", "old"}, {"out.dbf", "old"}, {"out.prj", "old"}};
const Files new_shapes{{"out.shp", "new"}, {"out.dbf", "new"}, {"out.cpg", "new"}};

class Replacing : public CommandFixture {
 protected:
  /// What a reader finds in the working folder.
  static Files readable_files() {
    Files files;
    for (const std::string& name : folder_listing()) {
      if (fs::is_regular_file(name)) files[name] = read_file(name);
    }
    return files;
  }

  /// Stages `files` in a process of its own, and commits them if there are any. Gives its status.
  [[nodiscard]] int replace(const std::string& target, const Files& files, Mishap planned) const {
    const pid_t child = fork();
    if (child != 0) return wait_for(child).status;
    mishap() = planned;
    try {
      cli::StagedOutput output(target, true);
      for (const auto& [name, content] : files) {
        write_file(fs::path(output.path()).replace_filename(name), content);
      }
      if (!files.empty()) output.commit();
    } catch (const cli::FileError&) {
      _exit(1);
    }
    _exit(0);
  }

  /// Has the mishap at each rename in turn. The runs that follow are killed after one rename each.
  void expect_no_mixture(const std::string& target, const Files& old, const Files& fresh,
                         Mishap planned) const {
    std::set<Files> outcomes;
    for (planned.renames_before = 0;; ++planned.renames_before) {
      SCOPED_TRACE(testing::Message() << target << ", rename " << planned.renames_before);
      for (const std::string& name : folder_listing()) fs::remove(name);
      for (const auto& [name, content] : old) write_file(name, content);
      int status = replace(target, fresh, planned);
      if (status == 0) break;
      ASSERT_EQ(status, planned.kills ? -SIGKILL : 1);
      for (; status == -SIGKILL; status = replace(target, {}, {.renames_before = 1})) {
        const Files found = readable_files();
        ASSERT_TRUE(found == old || found == fresh || !found.contains(target))
            << testing::PrintToString(found);
      }
      outcomes.insert(readable_files());
      expect_only_plain_files();
    }
    EXPECT_EQ(outcomes, (std::set{old, fresh}));
    EXPECT_EQ(readable_files(), fresh);
    expect_only_plain_files();
  }

  static void expect_only_plain_files() {
    for (const std::string& name : folder_listing()) {
      EXPECT_TRUE(fs::is_regular_file(fs::symlink_status(name))) << name;
    }
  }
};

TEST_F(Replacing, AfterAKillAMixtureLacksItsMainFileUntilTheNextRun) {
  expect_no_mixture("out.shp", old_shapes, new_shapes, {});
  expect_no_mixture("out.shp", {}, new_shapes, {});
  expect_no_mixture("out.gpkg", {{"out.gpkg", "old"}, {"out.gpkg-wal", "old"}},
                    {{"out.gpkg", "new"}}, {});
}

TEST_F(Replacing, AnOutputThatTheUserMakesAfterAKillIsKept) {
  const Files own{{"out.shp", "own"}, {"out.dbf", "own"}, {"out.prj", "own"}};
  for (const int renames : {2, 4}) {  // While the old files leave, and before the new ones come.
    for (const auto& [name, content] : old_shapes) write_file(name, content);
    ASSERT_EQ(replace("out.shp", new_shapes, {.renames_before = renames}), -SIGKILL);
    ASSERT_FALSE(fs::exists("out.shp"));
    for (const auto& [name, content] : own) write_file(name, content);
    ASSERT_EQ(replace("out.shp", {}, {}), 0);
    EXPECT_EQ(readable_files(), own);
  }
}

TEST_F(Replacing, ANameThatTheFormatDoesNotWriteIsRefusedAndKept) {
  write_file("out.SHP", "old");
  expect_refusal(
      {"trace", "x", "--bounds", "-1,0,1,1", "--cell", "1", "-o", "out.SHP", "--overwrite"},
      {"out.SHP", "lower case"});
  EXPECT_EQ(read_file("out.SHP"), "old");
}

TEST_F(Replacing, AFailedRenameLeavesAllTheOldFilesOrAllTheNew) {
  expect_no_mixture("out.shp", old_shapes, new_shapes, {.kills = false});
}

}  // namespace
}  // namespace transect::test
