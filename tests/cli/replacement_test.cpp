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
  bool links_work = true;
};

Mishap& mishap() {
  static Mishap planned;
  return planned;
}

}  // namespace
}  // namespace transect::test

// These take the place of the C library's, in this program only.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int rename(const char* from, const char* to) noexcept {
  auto& mishap = transect::test::mishap();
  if (mishap.renames_before-- != 0) return renameat(AT_FDCWD, from, AT_FDCWD, to);
  if (mishap.kills) std::raise(SIGKILL);
  errno = EIO;
  return -1;
}

extern "C" int symlink(const char* text, const char* path) noexcept {
  if (transect::test::mishap().links_work) return symlinkat(text, AT_FDCWD, path);
  errno = EPERM;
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
        ASSERT_TRUE(found == old || found == fresh ||
                    (!planned.links_work && !found.contains(target)))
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

TEST_F(Replacing, AKillLeavesAllTheOldFilesOrAllTheNew) {
  expect_no_mixture("out.shp", old_shapes, new_shapes, {});
  expect_no_mixture("out.shp", {}, new_shapes, {});
  expect_no_mixture("out.gpkg", {{"out.gpkg", "old"}, {"out.gpkg-wal", "old"}},
                    {{"out.gpkg", "new"}}, {});
}

TEST_F(Replacing, ABackupByRenamingAfterAKillOutlastsTheNextRun) {
  for (const auto& [name, content] : old_shapes) write_file(name, content);
  ASSERT_EQ(replace("out.shp", new_shapes, {.renames_before = 4}), -SIGKILL);
  ASSERT_TRUE(fs::is_symlink("out.shp"));
  fs::rename("out.shp", "kept.shp");
  ASSERT_EQ(replace("out.shp", new_shapes, {}), 0);
  EXPECT_EQ(read_file("kept.shp"), "old");
  expect_only_plain_files();
}

TEST_F(Replacing, ANameThatTheFormatDoesNotWriteIsRefusedAndKept) {
  write_file("out.SHP", "old");
  expect_refusal(
      {"trace", "x", "--bounds", "-1,0,1,1", "--cell", "1", "-o", "out.SHP", "--overwrite"},
      {"out.SHP", "lower case"});
  EXPECT_EQ(read_file("out.SHP"), "old");
}

TEST_F(Replacing, WithoutLinksAMixtureLacksItsMainFileUntilTheNextRun) {
  expect_no_mixture("out.shp", old_shapes, new_shapes, {.links_work = false});
}

TEST_F(Replacing, AFailedRenameLeavesAllTheOldFilesOrAllTheNew) {
  for (const bool links_work : {true, false}) {
    expect_no_mixture("out.shp", old_shapes, new_shapes,
                      {.kills = false, .links_work = links_work});
  }
}

}  // namespace
}  // namespace transect::test
