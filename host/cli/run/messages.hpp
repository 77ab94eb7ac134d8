#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// What the program says on standard error.
namespace transect::cli {

/// Turns notices and progress off.
void be_quiet();

/// Prints one line, even when quiet.
void print_message(std::string_view text);

/// Keeps a notice for the end of the run, so that a failed run prints its error alone.
void add_notice(const std::string& text);
void print_notices();

/// A percentage on one line of a terminal, which is wiped at the end.
class Progress {
 public:
  Progress(std::string_view activity, std::size_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance_to(std::size_t done) {
    if (done >= next_) show(done);
  }

 private:
  void show(std::size_t done);

  std::string_view activity_;
  std::size_t total_;
  std::size_t next_;
  bool shown_ = false;
};

}  // namespace transect::cli
