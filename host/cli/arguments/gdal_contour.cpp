#include "cli/arguments/gdal_contour.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "cli/number_text.hpp"

namespace transect::cli {
namespace {

struct Spelling {
  std::string_view theirs;
  const char* ours;
};

// -b, -f and -p are this program's too.
constexpr std::array<Spelling, 12> spellings{{{"-i", "--interval"},
                                              {"-off", "--offset"},
                                              {"-fl", "--levels"},
                                              {"-e", "--exp-base"},
                                              {"-a", "--elevation-name"},
                                              {"-amin", "--min-name"},
                                              {"-amax", "--max-name"},
                                              {"-snodata", "--input-nodata"},
                                              {"-inodata", "--input-nodata=nan"},
                                              {"-3d", "--3d"},
                                              {"-lco", "--lco"},
                                              {"-dsco", "--dsco"}}};

}  // namespace

std::vector<std::string> respell_gdal_contour(const std::vector<std::string>& words) {
  auto word = std::ranges::find(words, "contour");
  std::vector<std::string> respelt(words.begin(), word);
  for (; word != words.end() && *word != "--"; ++word) {
    const auto* const known = std::ranges::find(spellings, *word, &Spelling::theirs);
    respelt.push_back(known != spellings.end() ? known->ours : *word);
    if (*word != "-fl") continue;
    // It takes all the numbers that follow.
    for (char mark = '='; word + 1 != words.end() && parse_number(word[1]); mark = ',') {
      respelt.back() += mark + *++word;
    }
  }
  respelt.insert(respelt.end(), word, words.end());
  return respelt;
}

}  // namespace transect::cli
