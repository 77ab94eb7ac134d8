#include "cli/input/file_text.hpp"

#include <cerrno>
#include <filesystem>

#include "cli/file_error.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"

namespace transect::cli {

FileText::FileText(const std::string& path)
    : memory_name_(memory_file_name('.' + extension_of(path))) {
  const Handle<VSILFILE*, VSIFCloseL> source(VSIFOpenL(path.c_str(), "rb"));
  if (!source) throw FileError(path, std::generic_category().message(errno));
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  check_gdal(path, VSIIngestFile(source.get(), nullptr, &bytes, &size, -1) != 0, "cannot read");
  file_.reset(VSIFileFromMemBuffer(memory_name(), bytes, size, TRUE));
  view_ = {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

bool is_pipe(const std::string& path) {
  std::error_code ignored;
  return path.starts_with("/vsistdin") || std::filesystem::is_other(path, ignored);
}

}  // namespace transect::cli
