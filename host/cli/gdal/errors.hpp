#pragma once

#include <string>

// Many GDAL calls report a failure only to the error handler, and then return as if the file had
// ended. So failures are kept here until the caller asks.
namespace transect::cli {

/// From now on GDAL prints nothing: its failures wait for `check_gdal`, and its warnings become
/// notices. Where GDAL would abort, as when memory runs out, the program prints the message, calls
/// `clean_up` and exits.
void capture_gdal_errors(void (*clean_up)());

/// Throws `FileError` with the first failure on this thread since the last check, or else with
/// `cause` unless `succeeded`.
void check_gdal(const std::string& path, bool succeeded = true, const char* cause = "");

}  // namespace transect::cli
