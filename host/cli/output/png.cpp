#include "cli/output/png.hpp"

#include <cpl_string.h>
#include <cpl_vsi.h>

#include "cli/gdal/dataset.hpp"
#include "cli/gdal/errors.hpp"

namespace transect::cli {

std::string base64_png(const Image& image) {
  load_gdal_drivers();
  const auto columns = static_cast<int>(image.columns);
  const auto rows = static_cast<int>(image.rows);
  const std::string name = memory_file_name(".png");
  const Dataset copy(
      GDALCreate(GDALGetDriverByName("MEM"), "", columns, rows, 4, GDT_Byte, nullptr));
  check_gdal("the picture", copy != nullptr, "out of memory");
  const CPLErr status = GDALDatasetRasterIO(copy.get(), GF_Write, 0, 0, columns, rows,
                                            const_cast<std::uint8_t*>(image.pixels), columns, rows,
                                            GDT_Byte, 4, nullptr, 4, 4 * columns, 1);
  GDALClose(GDALCreateCopy(GDALGetDriverByName("PNG"), name.c_str(), copy.get(), FALSE, nullptr,
                           nullptr, nullptr));
  vsi_l_offset size = 0;
  const Handle<GByte*, VSIFree> png(VSIGetMemFileBuffer(name.c_str(), &size, TRUE));
  // The length of the text must be an int too.
  check_gdal("the picture", status == CE_None && png && size < (1U << 30), "an image is too large");
  return Handle<char*, VSIFree>(CPLBase64Encode(static_cast<int>(size), png.get())).get();
}

}  // namespace transect::cli
