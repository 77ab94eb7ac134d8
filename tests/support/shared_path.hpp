#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

namespace transect::test {

/// A file in the folder of cases and real data, such as "cases/clips.csv". The folder lies beside
/// the repository, unless the environment variable TRANSECT_SHARED_DIR names another.
inline std::filesystem::path shared_path(std::string_view relative) {
  const char* const chosen = std::getenv("TRANSECT_SHARED_DIR");
  return std::filesystem::path(chosen != nullptr ? chosen : TRANSECT_SHARED_DIR) / relative;
}

inline bool has_shared_data() { return std::filesystem::exists(shared_path("cases")); }

}  // namespace transect::test
