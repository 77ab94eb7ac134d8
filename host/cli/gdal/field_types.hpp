#pragma once

#include <ogr_core.h>

#include <array>

#include "cli/feature.hpp"

namespace transect::cli {

struct OgrFieldType {
  FieldType ours;
  OGRFieldType type;
  OGRFieldSubType subtype;
};

/// Read from left to right for writing, and the other way for reading. The first match counts.
inline constexpr std::array ogr_field_types{
    OgrFieldType{FieldType::boolean, OFTInteger, OFSTBoolean},
    OgrFieldType{FieldType::integer, OFTInteger64, OFSTNone},
    OgrFieldType{FieldType::integer, OFTInteger, OFSTNone},
    OgrFieldType{FieldType::real, OFTReal, OFSTNone},
    OgrFieldType{FieldType::text, OFTString, OFSTNone},
    OgrFieldType{FieldType::date, OFTDate, OFSTNone},
    OgrFieldType{FieldType::time, OFTTime, OFSTNone},
    OgrFieldType{FieldType::date_time, OFTDateTime, OFSTNone},
};

}  // namespace transect::cli
