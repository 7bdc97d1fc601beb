#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command.h"
#include "core/error.h"
#include "io/output_file.h"
#include "language/suggest.h"
#include "report/console.h"

namespace termos {
namespace {

void declare(CLI::App& app, const Option& option) {
  if (auto* const* flag = std::get_if<bool*>(&option.target)) {
    app.add_flag(option.names, **flag, option.help)->group(option.group);
    return;
  }
  const bool positional = !option.names.starts_with('-');
  const bool repeated = std::holds_alternative<std::vector<std::string>*>(option.target);
  const auto assign = [&option](const CLI::results_t& texts) {
    for (const std::string& text : texts) option.assign(text);
    return true;
  };
  CLI::Option* declared = app.add_option(option.names, assign, option.help);
  declared->required(option.required)->group(option.group);
  if (repeated && positional) declared->expected(1, -1)->allow_extra_args();
  if (repeated) declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  declared->option_text(positional ? " " : option.valueName);
  if (const std::vector<std::string> preset = option.values(); !preset.empty()) {
    declared->description(fmt::format("{} (default: {})", option.help, preset.front()));
  }
}

std::string suggestion(const std::string& word, const std::vector<std::string>& known) {
  const std::optional<std::string> meant = likelyMeant(word, known);
  return meant ? fmt::format("; did you mean {}?", *meant) : "";
}

const Command* commandNamed(std::span<const Command> commands, const std::vector<std::string>& arguments) {
  if (arguments.front().starts_with('-')) return nullptr;
  const auto found = std::ranges::find(commands, arguments.front(), &Command::name);
  if (found != commands.end()) return &*found;
  std::vector<std::string> names;
  for (const Command& command : commands) names.push_back(command.name);
  throw Error(fmt::format("there is no command '{}'{}\n`termos --help` lists the commands.", arguments.front(),
                          suggestion(arguments.front(), names)));
}

/// CLI11 would take the flag after an option that lacks its value as that value, and names no near miss.
void checkFlags(const Command& command, const std::vector<std::string>& arguments) {
  std::vector<std::string> known = {"--help"};
  std::vector<std::string> withValue;
  for (const Option& option : command.options) {
    for (const std::string& name : CLI::detail::split_names(option.names)) {
      known.push_back(name);
      if (!std::holds_alternative<bool*>(option.target)) withValue.push_back(name);
    }
  }
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    if (!word->starts_with('-')) continue;
    const std::string name = word->substr(0, word->find('='));
    if (name.starts_with("--") && std::ranges::count(known, name) == 0) {
      throw CLI::ValidationError(fmt::format("{} has no option {}{}", command.name, name, suggestion(name, known)));
    }
    const bool last = word + 1 == arguments.end();
    if (std::ranges::count(withValue, *word) > 0 && (last || word[1].starts_with("--"))) {
      throw CLI::ValidationError(*word + " needs a value");
    }
  }
}

void takeTrailing(const Command& command, std::vector<std::string>& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  if (command.trailing == nullptr || dashes == arguments.end()) return;
  if (dashes + 1 == arguments.end()) throw CLI::ValidationError("no command follows --");
  command.trailing->assign(dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());
}

ExitStatus print(const std::string& text) {
  OutputFile out("-");
  out.buffer() = text;
  out.flush();
  return ExitStatus::Clean;
}

void describeProgram(CLI::App& app, std::span<const Command> commands) {
  app.set_version_flag("--version", "termos " TERMOS_VERSION);
  app.require_subcommand(1);
  app.get_formatter()->column_width(30);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Arguments");
  for (const Command& command : commands) {
    app.add_subcommand(command.name, command.summary)->group(command.job)->footer(command.details);
  }
  app.footer(std::string("`termos COMMAND --help` describes a command.\n\nExit status:\n") + kExitStatuses);
}

ExitStatus parseAndRun(std::span<const Command> commands, std::vector<std::string> arguments) {
  CLI::App app(kProgramDescription, "termos");
  describeProgram(app, commands);
  if (arguments.empty()) {
    printLines(Stream::Err, app.help());
    return ExitStatus::Refused;
  }
  if (arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  const Command* command = commandNamed(commands, arguments);
  try {
    if (command != nullptr) {
      takeTrailing(*command, arguments);
      checkFlags(*command, arguments);
      for (const Option& option : command->options) declare(*app.get_subcommand(command->name), option);
    }
    std::ranges::reverse(arguments);
    app.parse(arguments);
    if (command == nullptr) throw CLI::ValidationError("the command comes first");
  } catch (const CLI::CallForHelp&) {
    return print(app.help());
  } catch (const CLI::CallForVersion& version) {
    return print(fmt::format("{}\n", version.what()));
  } catch (const CLI::ParseError& error) {
    throw Error(fmt::format("{}\n`termos {}--help` says how to use it.", error.what(),
                            command != nullptr ? command->name + " " : ""));
  }
  return command->run();
}

}  // namespace

ExitStatus runCommandLine(std::span<const Command> commands, std::vector<std::string> arguments) {
  try {
    return parseAndRun(commands, std::move(arguments));
  } catch (const std::bad_alloc&) {
    logError("out of memory; the --max-… options bound what a run may hold");
  } catch (const std::exception& error) {
    logError(error.what());
  }
  return ExitStatus::Refused;
}

}  // namespace termos
