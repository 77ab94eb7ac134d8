// Expat finds the elements that hold coordinates. GDAL's XML functions would keep no line numbers.
#include <cpl_vsi.h>
#include <expat.h>

#include <new>

#include "cli/gdal/errors.hpp"
#include "cli/input/checks/coordinates.hpp"

namespace transect::cli {
namespace {

struct XmlCheck {
  const std::string& name;
  Handle<XML_Parser, XML_ParserFree> parser{XML_ParserCreate(nullptr)};
  int least = 0;  ///< The fewest numbers in a tuple of this element; 0 if it has no coordinates.
  std::string content{};
  std::size_t line = 0;  ///< Where the content starts.
  std::size_t column = 0;
  std::optional<FileError> error{};  ///< The first. It cannot be thrown through Expat, which is C.
};

void end_element(void* state, const char* /*tag*/) {
  XmlCheck& check = *static_cast<XmlCheck*>(state);
  if (const auto fault = tuple_fault(check.content, check.least); fault && !check.error) {
    check.error = located(check.name, check.content, *fault, check.line, check.column);
  }
  check.least = 0;
  check.content.clear();
}

void start_element(void* state, const char* element, const char** attributes) {
  end_element(state, element);
  const std::string_view tag = element;
  int& least = static_cast<XmlCheck*>(state)->least;
  // Attributes of `coordinates` may choose other separators.
  if (tag.substr(tag.find(':') + 1) == "coordinates" && *attributes == nullptr) least = 2;
  // These names are too common to be trusted without GML's prefix.
  if (tag == "gml:pos" || tag == "gml:posList") least = 1;
}

void add_content(void* state, const char* text, int size) {
  XmlCheck& check = *static_cast<XmlCheck*>(state);
  if (check.least == 0) return;
  if (check.content.empty()) {
    check.line = XML_GetCurrentLineNumber(check.parser.get());
    check.column = XML_GetCurrentColumnNumber(check.parser.get()) + 1;
  }
  check.content.append(text, size);
}

/// GDAL knows more encodings than Expat. Numbers are ASCII in all, so any letter will do for the
/// rest.
int read_as_ascii(void* /*state*/, const char* /*name*/, XML_Encoding* encoding) {
  constexpr int a_grave = 0xe0;
  for (int byte = 0; byte < 256; ++byte) encoding->map[byte] = byte < 128 ? byte : a_grave;
  return XML_STATUS_OK;
}

}  // namespace

void check_xml(const std::string& name, const std::string& path) {
  const Handle<VSILFILE*, VSIFCloseL> file(VSIFOpenL(path.c_str(), "rb"));
  check_gdal(name, file != nullptr, "cannot read");
  XmlCheck check{name};
  XML_Parser parser = check.parser.get();
  if (parser == nullptr) throw std::bad_alloc();
  XML_SetUserData(parser, &check);
  XML_SetElementHandler(parser, start_element, end_element);
  XML_SetCharacterDataHandler(parser, add_content);
  XML_SetUnknownEncodingHandler(parser, read_as_ascii, nullptr);
  constexpr int part_size = 1 << 16;
  // An error of syntax ends the check, and is left to GDAL to report.
  for (bool more = true; more;) {
    void* part = XML_GetBuffer(parser, part_size);
    if (part == nullptr) throw std::bad_alloc();
    const auto size = static_cast<int>(VSIFReadL(part, 1, part_size, file.get()));
    more = XML_ParseBuffer(parser, size, size == 0) == XML_STATUS_OK && size != 0;
    if (check.error) throw FileError(*check.error);
  }
}

}  // namespace transect::cli
