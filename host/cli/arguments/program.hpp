#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/arguments/values.hpp"
#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"

namespace transect::cli {

/// A command, and where its options go.
template <class Options>
struct Declared {
  CLI::App& command;
  Options& options;
};

/// Turns the arguments into a call of one command.
class Program {
 public:
  Program();

  /// Adds a command, with the options that all commands take.
  CLI::App& add(const std::string& name, const std::string& help,
                const std::function<void(Job&)>& work);

  /// Adds a command that writes features, with the options for its output too.
  template <class Options>
  Declared<Options> add(const std::string& name, const std::string& help,
                        void (*work)(const Options&, Destination&, Job&),
                        Writes writes = Writes::features) {
    const auto options = std::make_shared<Options>();
    const auto bound = [options, work](Destination& destination, Job& job) {
      work(*options, destination, job);
    };
    return {add_writer(name, help, writes, bound), *options};
  }

  /// Throws `CLI::ParseError`, or what the command throws.
  void run(std::vector<std::string> arguments);

 private:
  CLI::App& add_writer(const std::string& name, const std::string& help, Writes writes,
                       const std::function<void(Destination&, Job&)>& work);

  CLI::App app_;
  JobOptions job_options_;
  OutputOptions output_options_;
};

}  // namespace transect::cli
