#include "cli/command_fixture.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace transect::test {

namespace fs = std::filesystem;

void CommandFixture::SetUp() {
  std::string root = fs::temp_directory_path() / "transect-test-XXXXXX";
  ASSERT_NE(mkdtemp(root.data()), nullptr);
  root_ = root;
  previous_folder_ = fs::current_path();
  fs::create_directory(root_ / "work");
  fs::current_path(root_ / "work");
}

void CommandFixture::TearDown() {
  fs::current_path(previous_folder_);
  fs::remove_all(root_);
}

pid_t CommandFixture::start(const Arguments& arguments, const Surroundings& surroundings) const {
  Arguments words{TRANSECT_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const auto capture = [&](const char* name, const std::string& instead) {
    write_file(root_ / name, "");
    return instead.empty() ? (root_ / name).string() : instead;
  };
  const std::string out = capture("out", surroundings.standard_output);
  const std::string err = capture("err", surroundings.standard_error);

  std::fflush(nullptr);  // Or the child would print what is buffered again.
  const pid_t program = fork();
  if (program != 0) return program;
  if (std::freopen(out.c_str(), "w", stdout) == nullptr) _exit(127);
  if (std::freopen(err.c_str(), "w", stderr) == nullptr) _exit(127);
  const rlimit limit{surroundings.largest_file, surroundings.largest_file};
  setrlimit(RLIMIT_FSIZE, &limit);
  const rlimit memory{surroundings.most_memory, surroundings.most_memory};
  setrlimit(RLIMIT_DATA, &memory);
  std::signal(SIGINT, SIG_DFL);  // A shell's background jobs inherit it ignored.
  execv(argv[0], argv.data());
  _exit(127);
}

Outcome CommandFixture::wait_for(pid_t program) const {
  int status = 0;
  EXPECT_EQ(waitpid(program, &status, 0), program);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_file(root_ / "out"),
          read_file(root_ / "err")};
}

Outcome CommandFixture::run(const Arguments& arguments, const Surroundings& surroundings) const {
  return wait_for(start(arguments, surroundings));
}

std::string CommandFixture::succeed(const Arguments& arguments) const {
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 0) << testing::PrintToString(arguments) << outcome.err;
  return outcome.out;
}

ReadLayer CommandFixture::layer_from(Arguments arguments, const std::string& file) const {
  arguments.insert(arguments.end(), {"-o", file, "--overwrite"});
  succeed(arguments);
  return read_back(file);
}

void CommandFixture::expect_refusal(const Arguments& arguments,
                                    const std::vector<std::string>& parts,
                                    const Surroundings& surroundings) const {
  const std::set<std::string> before = folder_listing();
  const Outcome outcome = run(arguments, surroundings);
  SCOPED_TRACE(testing::PrintToString(arguments) + " said " + outcome.err);
  EXPECT_GT(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
  for (const std::string& part : parts) EXPECT_TRUE(contains(outcome.err, part)) << part;
  EXPECT_EQ(folder_listing(), before);
}

void write_file(const fs::path& path, std::string_view content) {
  std::ofstream(path, std::ios::binary) << content;
}

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::set<std::string> folder_listing() {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(".")) {
    names.insert(entry.path().filename());
  }
  return names;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace transect::test
