#include "cli/output/geojson_crs.hpp"

#include <cpl_json.h>
#include <cpl_vsi.h>

#include "cli/gdal/handle.hpp"

namespace transect::cli {

bool add_crs_member(CPLStringList& options, const Crs& crs) {
  const char* authority = crs ? OSRGetAuthorityName(crs.get(), nullptr) : nullptr;
  if ((authority != nullptr && EQUAL(authority, "EPSG")) || is_wgs84(crs) ||
      options.FetchBool("RFC7946", false) || options.FindName("NATIVE_DATA") >= 0) {
    return false;
  }
  CPLJSONObject members;
  members.Add("CRS/type", "name");
  members.Add("CRS/properties/name", wkt_of(crs ? crs : undefined_plane()));
  options.SetNameValue("NATIVE_DATA", members.Format(CPLJSONObject::PrettyFormat::Plain).c_str());
  options.SetNameValue("NATIVE_MEDIA_TYPE", "application/vnd.geo+json");
  return true;
}

void rename_crs_member(const std::string& path) {
  const Handle<VSILFILE*, VSIFCloseL> file(VSIFOpenL(path.c_str(), "r+b"));
  if (!file) return;
  std::string head(256, '\0');  // Only the type comes before it.
  head.resize(VSIFReadL(head.data(), 1, head.size(), file.get()));
  const std::size_t at = head.find("\"CRS\"");
  if (at != std::string::npos && VSIFSeekL(file.get(), at + 1, SEEK_SET) == 0) {
    VSIFWriteL("crs", 1, 3, file.get());
  }
}

}  // namespace transect::cli
