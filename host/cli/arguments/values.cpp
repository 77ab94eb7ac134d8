#include "cli/arguments/values.hpp"

#include <algorithm>
#include <limits>
#include <sstream>

#include "cli/number_text.hpp"

namespace transect::cli {
namespace {

double number_in(const std::string& text) {
  if (const std::optional<double> number = parse_number(text)) return *number;
  throw CLI::ValidationError('"' + text + "\" is not a number");
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream list(text);
  for (std::string part; std::getline(list, part, separator);) parts.push_back(part);
  return parts;
}

}  // namespace

CLI::Validator exact_number() {
  const auto respell = [](std::string& text) {
    // CLI11 reads hexadecimal without rounding.
    text = (std::ostringstream() << std::hexfloat << number_in(text)).str();
    return std::string();
  };
  return {respell, ""};
}

CLI::Validator non_negative_number() {
  const auto respell = [](std::string& text) {
    return number_in(text) >= 0 ? exact_number()(text) : "must be 0 or more";
  };
  return {respell, ""};
}

CLI::Validator at_least(int least) {
  return CLI::Range(least, std::numeric_limits<int>::max()).description("");
}

CLI::Validator one_of(const std::string& words) {
  const auto respell = [words](std::string& word) {
    const std::vector<std::string> all = split(words, '|');
    const auto found = std::ranges::find(all, word);
    word = std::to_string(found - all.begin());
    return found != all.end() ? "" : "must be one of " + words;
  };
  return {respell, ""};
}

CLI::Option* add_numbers(CLI::App& command, const std::string& names, const std::string& form,
                         const std::vector<double*>& targets, const std::string& help) {
  const auto store = [form, targets](const std::string& list) {
    const std::vector<std::string> words = split(list, ',');
    if (words.size() != targets.size()) {
      throw CLI::ValidationError("takes " + std::to_string(targets.size()) + " numbers: " + form);
    }
    for (std::size_t i = 0; i < words.size(); ++i) *targets[i] = number_in(words[i]);
  };
  return command.add_option(names)->description(help)->each(store)->type_name(form);
}

CLI::Option* add_names(CLI::App& command, const std::string& names, const std::string& form,
                       std::vector<std::string>& target, const std::string& help) {
  const auto store = [form, &target](const std::string& list) {
    target = split(list, ',');
    if (target.size() != split(form, ',').size()) {
      throw CLI::ValidationError("takes the names " + form);
    }
  };
  return command.add_option(names)->description(help)->each(store)->type_name(form);
}

}  // namespace transect::cli
