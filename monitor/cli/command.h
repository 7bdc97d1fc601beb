#pragma once

// Commands describe themselves as plain data, so that CLI11 is compiled in command_line.cpp alone.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "report/exit_status.h"

namespace termos {

inline constexpr const char* kProgramDescription =
    "termos checks a simulation of a mobile system against scenarios, live or from a trace.";
inline constexpr const char* kExitStatuses = R"(  0  no violation, and the whole input was checked
  1  at least one violation
  2  wrong usage, a refused scenario, unreadable input or unwritable output
  3  no violation seen, but don't trust that: the reason is printed)";

struct Option {
  /// A bool is a flag. A vector takes one value each time the option is given or, if positional, all that are left.
  /// Numbers must be above 0. What a string or number holds beforehand is shown as the default.
  using Target =
      std::variant<bool*, std::string*, std::vector<std::string>*, std::size_t*, double*, std::optional<double>*>;

  std::string names;  ///< "--trace", "-o,--output", or a positional argument's "SCENARIO".
  Target target;
  std::string help;
  std::string valueName;  ///< "FILE"
  bool required = false;
  std::string group = "Options";  ///< Its heading in --help.

  /// As if it had been given with this text. Throws Error if that does not fit the target.
  void assign(const std::string& text) const;
  /// The texts that would give the target what it holds: for a flag that is set, an empty one.
  std::vector<std::string> values() const;
};

/// The same options, under this heading.
std::vector<Option> grouped(const std::string& heading, std::vector<Option> options);

struct Command {
  std::string name;
  std::string summary;  ///< One line.
  std::string details;  ///< Ends --help: explanations and examples.
  /// Their targets live in what `run` holds on to.
  std::vector<Option> options;
  /// If set, receives the words after "--" untouched.
  std::vector<std::string>* trailing = nullptr;
  /// An Error that it throws is printed, and gives exit status 2.
  std::function<ExitStatus()> run;
  std::string job;  ///< Its heading in `termos --help`.

  void add(const std::vector<Option>& more) { options.insert(options.end(), more.begin(), more.end()); }
};

/// Runs the command that the arguments (without the program's name) choose, or prints help or what is wrong.
ExitStatus runCommandLine(std::span<const Command> commands, std::vector<std::string> arguments);

}  // namespace termos
