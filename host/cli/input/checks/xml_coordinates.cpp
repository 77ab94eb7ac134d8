// Expat finds the elements that hold coordinates. GDAL's XML functions would keep no line numbers.
#include <expat.h>

#include <new>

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

  void note_position() {
    line = XML_GetCurrentLineNumber(parser.get());
    column = XML_GetCurrentColumnNumber(parser.get()) + 1;
  }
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
  if (check.content.empty()) check.note_position();
  check.content.append(text, size);
}

/// GDAL knows more encodings than Expat. Numbers are ASCII in all, so any letter will do for the
/// rest.
int read_as_ascii(void* /*state*/, const char* /*name*/, XML_Encoding* encoding) {
  for (int byte = 0; byte < 256; ++byte) encoding->map[byte] = byte < 128 ? byte : U'\u00e0';
  return XML_STATUS_OK;
}

}  // namespace

void check_xml(const std::string& name, std::string_view text) {
  XmlCheck check{name};
  XML_Parser parser = check.parser.get();
  if (parser == nullptr) throw std::bad_alloc();
  XML_SetUserData(parser, &check);
  XML_SetElementHandler(parser, start_element, end_element);
  XML_SetCharacterDataHandler(parser, add_content);
  XML_SetUnknownEncodingHandler(parser, read_as_ascii, nullptr);
  while (!text.empty()) {
    const std::string_view part =
        text.substr(0, 1 << 20);  // Expat copies it, and counts in an int.
    text.remove_prefix(part.size());
    const XML_Status status =
        XML_Parse(parser, part.data(), static_cast<int>(part.size()), text.empty());
    if (check.error) throw FileError(*check.error);
    if (status == XML_STATUS_OK) continue;
    check.note_position();
    throw located(name, "", {0, XML_ErrorString(XML_GetErrorCode(parser))}, check.line,
                  check.column);
  }
}

}  // namespace transect::cli
