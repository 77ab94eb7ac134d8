#include "cli/output/dbase_number.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "cli/gdal/handle.hpp"

namespace transect::cli {

bool widen_for(double value, OGRLayerH layer, int field) {
  if (!std::isfinite(value)) return true;
  constexpr int widest = 254;
  std::array<char, widest> text;
  const auto [end, error] =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed);
  if (error != std::errc{}) return false;
  const char* point = std::find(text.data(), end, '.');

  OGRFieldDefnH old = OGR_FD_GetFieldDefn(OGR_L_GetLayerDefn(layer), field);
  const int old_decimals = OGR_Fld_GetPrecision(old);
  const int old_digits = OGR_Fld_GetWidth(old) - old_decimals - 1;
  // Each change rewrites the table, so it goes in steps of 8.
  const auto enough = [](int has, std::ptrdiff_t needs) {
    return needs <= has ? has : static_cast<int>(needs + 7) / 8 * 8;
  };
  const int digits = enough(old_digits, point - text.data());
  const int decimals = enough(old_decimals, end - point - 1);
  if (digits == old_digits && decimals == old_decimals) return true;
  if (digits + 1 + decimals > widest) return false;

  const Handle<OGRFieldDefnH, OGR_Fld_Destroy> wider(OGR_Fld_Create("", OFTReal));
  OGR_Fld_SetWidth(wider.get(), digits + 1 + decimals);
  OGR_Fld_SetPrecision(wider.get(), decimals);
  return OGR_L_AlterFieldDefn(layer, field, wider.get(), ALTER_WIDTH_PRECISION_FLAG) == OGRERR_NONE;
}

}  // namespace transect::cli
