#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming): CLI11's own.
namespace CLI {
class App;
class Option;
}  // namespace CLI

// Commands declare their options through these classes, since CLI11's header would double the time
// to compile each of them. Targets must outlive the parsing.
namespace transect::cli {

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option& required();
  Option& needs(Option other);
  Option& excludes(Option other);
  /// What stands for the value in the help, such as "X,Y".
  Option& value_name(const std::string& name);

 private:
  CLI::Option* option_;
};

/// Each function adds an option. A name without dashes makes it a positional argument.
class Command {
 public:
  explicit Command(CLI::App& command) : command_(&command) {}

  /// A positional argument that must be given.
  Option input(const std::string& name, std::string& target, const std::string& help);
  Option inputs(const std::string& name, std::vector<std::string>& target, const std::string& help);
  Option text(const std::string& names, std::string& target, const std::string& help);
  Option flag(const std::string& names, bool& target, const std::string& help);
  Option integer(const std::string& names, int& target, const std::string& help, int least = 0);

  /// The target is a double, or an optional one.
  template <class Target>
  Option number(const std::string& names, Target& target, const std::string& help) {
    return each_number(names, help, [&target](double value) { target = value; });
  }
  /// The same, refusing one that is negative.
  template <class Target>
  Option size(const std::string& names, Target& target, const std::string& help) {
    return each_size(names, help, [&target](double value) { target = value; });
  }
  /// Any count of numbers, with commas between them.
  Option numbers(const std::string& names, std::vector<double>& target, const std::string& help);
  /// One number for each target. `form` is such as "X,Y".
  Option numbers(const std::string& names, const std::string& form,
                 const std::vector<double*>& targets, const std::string& help);

  /// As many names as `form` has, with commas between them.
  Option name_list(const std::string& names, const std::string& form,
                   std::vector<std::string>& target, const std::string& help);

  /// `words`, such as "a|b", name the target's enumerators in order.
  template <class Enum>
  Option choice(const std::string& names, Enum& target, const std::string& words,
                const std::string& help) {
    return each_word(names, words, help,
                     [&target](std::size_t place) { target = static_cast<Enum>(place); });
  }
  /// Any of the words, with commas between them. `store` gets the place of each among `words`.
  Option choices(const std::string& names, const std::string& words, const std::string& help,
                 const std::function<void(std::size_t)>& store);

  /// One that has been added.
  [[nodiscard]] Option option(const std::string& name) const;

 private:
  using StoreText = std::function<void(const std::string&)>;

  CLI::Option* each_text(const std::string& names, const std::string& help, const StoreText& store);
  Option each_number(const std::string& names, const std::string& help,
                     const std::function<void(double)>& store);
  Option each_size(const std::string& names, const std::string& help,
                   const std::function<void(double)>& store);
  Option each_word(const std::string& names, const std::string& words, const std::string& help,
                   const std::function<void(std::size_t)>& store);

  CLI::App* command_;
};

}  // namespace transect::cli
