#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

// Values that CLI11 would read inexactly, or refuse with a less helpful message.
namespace transect::cli {

/// Every floating-point option takes one of these as its `transform`. Without it, CLI11 rounds
/// twice, through long double, and reads an empty argument as 0.
[[nodiscard]] CLI::Validator exact_number();
[[nodiscard]] CLI::Validator non_negative_number();

/// The `check` of an integer.
[[nodiscard]] CLI::Validator at_least(int least);

/// The `transform` of an enumeration. `words`, such as "a|b", name its enumerators in order.
[[nodiscard]] CLI::Validator one_of(const std::string& words);

template <class Enum>
CLI::Option* add_choice(CLI::App& command, const std::string& names, Enum& target,
                        const std::string& words, const std::string& help) {
  return command.add_option(names, target, help)->transform(one_of(words))->type_name(words);
}

/// One argument with a number for each target. `form` is such as "X,Y".
CLI::Option* add_numbers(CLI::App& command, const std::string& names, const std::string& form,
                         const std::vector<double*>& targets, const std::string& help);

/// One argument with as many names as `form` has.
CLI::Option* add_names(CLI::App& command, const std::string& names, const std::string& form,
                       std::vector<std::string>& target, const std::string& help);

}  // namespace transect::cli
