#include "cli/gdal/errors.hpp"

#include <cpl_error.h>

#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "cli/file_error.hpp"
#include "cli/run/messages.hpp"

namespace transect::cli {
namespace {

std::optional<std::string>& first_failure() {
  thread_local std::optional<std::string> failure;
  return failure;
}

/// A decoder's report gives the cause. One like this follows, and says in which file of a mosaic.
bool names_block(std::string_view message) {
  return message.find("IReadBlock failed") != std::string_view::npos;
}

void (*before_fatal_exit)() = nullptr;

void CPL_STDCALL keep_report(CPLErr severity, CPLErrorNum number, const char* message) {
  if (severity == CE_Warning) {
    // The netCDF driver says this of coordinates that the command reads for itself.
    if (std::string_view(message).find("not spaced evenly") == std::string_view::npos)
      add_notice(message);
  } else if (severity == CE_Failure) {
    std::optional<std::string>& failure = first_failure();
    if (!failure) {
      failure = message;
    } else if (names_block(message) && !names_block(*failure)) {
      *failure += std::string(" (") + message + ')';
    }
  } else if (severity == CE_Fatal) {
    print_message(message);
    before_fatal_exit();
    std::_Exit(EXIT_FAILURE);
  } else {
    CPLDefaultErrorHandler(severity, number, message);
  }
}

}  // namespace

void capture_gdal_errors(void (*clean_up)()) {
  before_fatal_exit = clean_up;
  CPLSetErrorHandler(keep_report);
}

void check_gdal(const std::string& path, bool succeeded, const char* cause) {
  if (auto failure = std::exchange(first_failure(), std::nullopt)) {
    if (failure->starts_with(path + ": ")) failure->erase(0, path.size() + 2);
    throw FileError(path, *failure);
  }
  if (!succeeded) throw FileError(path, cause);
}

}  // namespace transect::cli
