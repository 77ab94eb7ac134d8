// GDAL has checked the syntax, so this only splits the text into tokens. GDAL's own JSON classes
// would hold the document as a tree of ten times its size, nearly double the time to read it, and
// give no line numbers.
#include <algorithm>
#include <array>

#include "cli/input/checks/coordinates.hpp"
#include "cli/input/columns.hpp"

namespace transect::cli {
namespace {

/// How many arrays lie around the numbers of a geometry type, or of a member in Esri's JSON.
struct Nesting {
  std::string_view name;
  int depth;
};
constexpr std::array<Nesting, 7> geometry_types{{{"Point", 1},
                                                 {"MultiPoint", 2},
                                                 {"LineString", 2},
                                                 {"MultiLineString", 3},
                                                 {"Polygon", 3},
                                                 {"MultiPolygon", 4},
                                                 {"GeometryCollection", 0}}};
constexpr std::array<Nesting, 3> esri_members{{{"points", 2}, {"paths", 3}, {"rings", 3}}};

std::optional<int> depth_of(std::string_view name, std::span<const Nesting> known) {
  const auto found = std::ranges::find_if(
      known, [&](const Nesting& entry) { return same_name(entry.name, name); });
  return found != known.end() ? std::optional(found->depth) : std::nullopt;
}

/// A string without its quotation marks.
std::string_view content_of(std::string_view token) {
  return token.size() >= 2 && token.front() == '"' ? token.substr(1, token.size() - 2) : token;
}

class JsonCheck {
 public:
  explicit JsonCheck(std::string_view text) : text_(text) {}

  std::optional<TextFault> first_fault() {
    for (std::string_view token = next(); !token.empty(); token = next()) {
      if (token == "{") check_object(token, Role::document);
    }
    return fault_;
  }

 private:
  enum class Role : std::uint8_t { document, feature, geometry };

  /// A bracket, a brace, a string or a word. Empty at the end, and after a fault.
  std::string_view next() {
    const auto is_gap = [](unsigned char c) { return c <= ' ' || c == ',' || c == ':'; };
    const auto is_bracket = [](char c) { return c == '[' || c == ']' || c == '{' || c == '}'; };
    while (at_ < text_.size() && is_gap(text_[at_])) ++at_;
    if (fault_ || at_ >= text_.size()) return {};
    const std::size_t start = at_++;
    if (text_[start] == '"') {
      while (at_ < text_.size() && text_[at_] != '"') at_ += text_[at_] == '\\' ? 2 : 1;
      ++at_;
    } else if (!is_bracket(text_[start])) {
      while (at_ < text_.size() && !is_gap(text_[at_]) && !is_bracket(text_[at_])) ++at_;
    }
    return text_.substr(start, at_ - start);
  }

  void fail(std::string_view token, const std::string& cause) {
    if (!fault_) fault_ = {static_cast<std::size_t>(token.data() - text_.data()), cause};
  }

  /// Each of these takes a value's first token, and reads the rest of it.
  void skip(std::string_view token) {
    for (std::ptrdiff_t open = 0; !token.empty(); token = next()) {
      if (token == "[" || token == "{") ++open;
      if (token == "]" || token == "}") --open;
      if (open <= 0) return;
    }
  }

  /// Gives the number of arrays around the numbers, or 0 if there are no numbers.
  int check_positions(std::string_view token) {
    int depth = 0;
    int numbers = 0;
    for (int open = 0; !token.empty(); token = next()) {
      if (token == "[") {
        ++open;
      } else if (token == "]") {
        if (numbers == 1) fail(token, "a position lacks y");
        numbers = 0;
        --open;
      } else if (++numbers <= 3 && !parse_number(token)) {  // GDAL ignores a fourth, such as M.
        fault_ = bad_coordinate(text_, token);
      } else if (depth != 0 && depth != open) {
        fail(token, "the coordinates are not all nested alike");
      } else {
        depth = open;
      }
      if (open <= 0) break;
    }
    return depth;
  }

  void require_depth(std::string_view token, int depth, int needed, std::string_view owner) {
    if (depth == 0 || depth == needed) return;
    fail(token, "the coordinates lie within " + std::to_string(depth) + " arrays, where " +
                    std::string(owner) + " takes " + std::to_string(needed));
  }

  // NOLINTBEGIN(misc-no-recursion): GDAL has refused a document that is nested deeply.
  void check_objects(std::string_view token, Role role) {
    if (token != "[") return skip(token);
    for (token = next(); !token.empty() && token != "]"; token = next()) check_object(token, role);
  }

  void check_object(std::string_view start, Role role) {
    if (start == "null") return;
    if (start != "{") return fail(start, "a feature or geometry must be an object or null");
    std::string_view type;
    bool has_geometry = false;
    int depth = 0;
    for (std::string_view key = next(); !key.empty() && key != "}"; key = next()) {
      const std::string_view name = content_of(key);
      const std::string_view value = next();
      const std::optional<int> esri_depth = depth_of(name, esri_members);
      const bool may_be_bare =
          role == Role::document && !type.starts_with("Feature") && value == "[";
      if (same_name(name, "type") && value.starts_with('"')) {
        type = content_of(value);
      } else if (role == Role::document && same_name(name, "features")) {
        check_objects(value, Role::feature);
      } else if (role != Role::geometry && same_name(name, "geometry")) {
        has_geometry = true;
        check_object(value, Role::geometry);
      } else if (role != Role::feature && same_name(name, "geometries")) {
        check_objects(value, Role::geometry);
      } else if (same_name(name, "coordinates") && (role == Role::geometry || may_be_bare)) {
        depth = check_positions(value);
      } else if (role == Role::geometry && esri_depth) {
        require_depth(value, check_positions(value), *esri_depth, name);
      } else if (type == "Topology" && name == "arcs") {
        require_depth(value, check_positions(value), 3, name);
      } else {
        skip(value);
      }
    }
    const std::optional<int> needed = depth_of(type, geometry_types);
    if (role == Role::feature && needed) fail(start, "a geometry stands in place of a Feature");
    if (role == Role::document && has_geometry && !same_name(type, "Feature")) {
      fail(start, "an object with a geometry must have the type Feature");
    }
    if (needed) {
      require_depth(start, depth, *needed, "a " + std::string(type));
    } else if (depth != 0 && role == Role::geometry) {
      fail(start, '"' + std::string(type.substr(0, longest_quote)) + "\" is no geometry type");
    }
  }
  // NOLINTEND(misc-no-recursion)

  std::string_view text_;
  std::size_t at_ = 0;
  std::optional<TextFault> fault_;
};

}  // namespace

std::optional<TextFault> json_fault(std::string_view text) { return JsonCheck(text).first_fault(); }

}  // namespace transect::cli
