// The man page and the shell completion, made from the same tables as --help.

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <memory>
#include <utility>

#include "cli/commands.h"
#include "core/error.h"
#include "io/draft.h"
#include "session/installation.h"

namespace termos {
namespace {

std::string roff(const std::string& text) {
  return "\\&" +
         absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"\n", "\n\\&"}});
}

std::string manSection(const Command& command) {
  std::string page = fmt::format(".SS termos {}\n{}.\n", command.name, roff(command.summary));
  for (const Option& option : command.options) {
    const std::vector<std::string> preset = option.values();
    page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(absl::StrReplaceAll(option.names, {{",", ", "}})),
                        option.names.starts_with('-') ? roff(option.valueName) : "",
                        roff(option.help + (preset.empty() ? "" : " (default: " + preset.front() + ")")));
  }
  if (!command.details.empty()) page += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command.details));
  return page;
}

std::string manPage() {
  std::string page = fmt::format(R"(.TH TERMOS 1 "" termos "User Commands"
.ad l
.SH NAME
termos \- streaming monitor for tests of mobile systems
.SH SYNOPSIS
\fBtermos\fR \fICOMMAND\fR [\fIARGUMENT\fR]...
.SH DESCRIPTION
{}
)",
                                 roff(kProgramDescription));
  std::string job;
  for (const Command& command : allCommands()) {
    if (std::exchange(job, command.job) != command.job)
      page += fmt::format(".SH COMMANDS: {}\n", absl::AsciiStrToUpper(job));
    page += manSection(command);
  }
  return page + fmt::format(R"(.SH EXIT STATUS
.nf
{}
.fi
.SH SEE ALSO
The manual, in share/doc/termos of the installation.
)",
                            roff(kExitStatuses));
}

std::string completionCase(const Command& command) {
  std::vector<std::string> flags = {"--help"};
  std::vector<std::string> withValue;
  bool takesScenarios = false;
  for (const Option& option : command.options) {
    takesScenarios = takesScenarios || option.names == "SCENARIO" || option.names == "PATH";
    if (!option.names.starts_with('-')) continue;
    for (const std::string& name : std::vector<std::string>(absl::StrSplit(option.names, ','))) {
      flags.push_back(name);
      if (!std::holds_alternative<bool*>(option.target)) withValue.push_back(name);
    }
  }
  return fmt::format("    {}) flags='{}' with_value='{}' packs='{}' ;;\n", command.name, fmt::join(flags, " "),
                     fmt::join(withValue, " "), takesScenarios ? fmt::to_string(fmt::join(packNames(), " ")) : "");
}

std::string bashCompletion() {
  std::string names;
  std::string cases;
  for (const Command& command : allCommands()) {
    names += command.name + ' ';
    cases += completionCase(command);
  }
  return fmt::format(R"(# shellcheck shell=bash
_termos() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} flags='' with_value='' packs='' choice
  case ${{COMP_WORDS[1]}} in
{}  esac
  local choices=$packs
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    choices='{}--help --version'
  elif [[ " ${{COMP_WORDS[*]:0:COMP_CWORD}} " == *' -- '* || " $with_value " == *" $before "* ]]; then
    return
  elif [[ $word == -* ]]; then
    choices=$flags
  elif [[ -z $word ]] || compgen -f -- "$word" >/dev/null; then
    return # File names come before packs.
  fi
  for choice in $choices; do
    if [[ $choice == "$word"* ]]; then COMPREPLY+=("$choice"); fi
  done
}}
complete -o default -F _termos termos
)",
                     cases, names);
}

struct Generation {
  std::string what;
  std::string output = "-";
};

ExitStatus generate(const Generation& generation) {
  if (generation.what != "man" && generation.what != "bash") {
    throw Error(fmt::format("cannot generate '{}'; choose man or bash", generation.what));
  }
  replaceFile(generation.output, generation.what == "man" ? manPage() : bashCompletion());
  return ExitStatus::Clean;
}

}  // namespace

Command generateCommand() {
  const auto generation = std::make_shared<Generation>();
  return {.name = "generate",
          .summary = "Write the man page, or the shell completion",
          .details = R"(An installation has both. In a checkout:
  termos generate man | man -l -
  source <(termos generate bash)      # in zsh, after: autoload bashcompinit && bashcompinit)",
          .options = {{"WHAT", &generation->what, "man or bash", "", true},
                      {"-o,--output", &generation->output, "Where to write it", "FILE"}},
          .run = [generation] { return generate(*generation); }};
}

}  // namespace termos
