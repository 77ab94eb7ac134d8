#include "cli/input/file_text.hpp"

#include <cerrno>

#include "cli/file_error.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"

namespace transect::cli {

FileText::FileText(const std::string& path) {
  const Handle<VSILFILE*, VSIFCloseL> source(VSIFOpenL(path.c_str(), "rb"));
  if (!source) throw FileError(path, std::generic_category().message(errno));
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  check_gdal(path, VSIIngestFile(source.get(), nullptr, &bytes, &size, -1) != 0, "cannot read");
  const std::string memory_name = memory_file_name("");
  file_.reset(VSIFileFromMemBuffer(memory_name.c_str(), bytes, size, TRUE));
  VSIUnlink(memory_name.c_str());
  view_ = {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)};
}

}  // namespace transect::cli
