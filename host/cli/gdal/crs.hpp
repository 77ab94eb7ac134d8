#pragma once

#include <ogr_srs_api.h>

#include <memory>
#include <string>
#include <type_traits>

namespace transect::cli {

/// A coordinate reference system; null where the data has none.
using Crs = std::shared_ptr<std::remove_pointer_t<OGRSpatialReferenceH>>;

/// Keeps a dataset's or layer's CRS, which may be null, beyond the life of its owner.
[[nodiscard]] Crs keep_crs(OGRSpatialReferenceH crs);

/// From WKT, or a code such as EPSG:32618; null if the text is neither.
[[nodiscard]] Crs parse_crs(const std::string& text);
[[nodiscard]] std::string crs_name(OGRSpatialReferenceH crs);
/// Neither is null.
[[nodiscard]] bool is_same_crs(const Crs& first, const Crs& second);
[[nodiscard]] Crs wgs84();
[[nodiscard]] bool is_wgs84(const Crs& crs);
/// How to say "none" in a format whose readers would otherwise assume degrees.
[[nodiscard]] Crs undefined_plane();
[[nodiscard]] std::string wkt_of(const Crs& crs);

/// The CRS of two inputs. One that has none is taken to be in the other's. Throws `FileError` if
/// they differ.
[[nodiscard]] Crs joint_crs(const std::string& first_path, const Crs& first,
                            const std::string& second_path, const Crs& second);

}  // namespace transect::cli
