#include "cli/run/messages.hpp"

#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <mutex>
#include <vector>

namespace transect::cli {
namespace {

// A driver may warn once for every feature.
constexpr std::size_t most_notices = 20;

struct Console {
  bool quiet = false;
  std::mutex mutex;
  std::vector<std::string> notices;
};

Console& console() {
  static Console state;
  return state;
}

}  // namespace

void be_quiet() { console().quiet = true; }

void print_message(std::string_view text) {
  // Messages quote file contents, which must neither break the line nor drive the terminal.
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  std::cerr << "transect: " + line + '\n';
}

void add_notice(const std::string& text) {
  const std::scoped_lock lock(console().mutex);
  auto& notices = console().notices;
  if (notices.size() < most_notices && std::ranges::count(notices, text) == 0) {
    notices.push_back(text);
  }
}

void print_notices() {
  if (console().quiet) return;
  for (const std::string& notice : console().notices) print_message("notice: " + notice);
}

Progress::Progress(std::string_view activity, std::size_t total)
    : activity_(activity), total_(total), next_(std::numeric_limits<std::size_t>::max()) {
  if (total != 0 && !console().quiet && isatty(STDERR_FILENO) != 0) next_ = total / 100 + 1;
}

Progress::~Progress() {
  if (shown_) std::cerr << "\x1b[K";
}

void Progress::show(std::size_t done) {
  std::cerr << std::string(activity_) + ' ' + std::to_string(100 * done / total_) + "%\r";
  shown_ = true;
  next_ = done + total_ / 100 + 1;
}

}  // namespace transect::cli
