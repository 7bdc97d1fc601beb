#include "lab/nodes/recipe.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "lab/file/scope.h"
#include "lab/nodes/node_init.h"
#include "traces/parsing/words.h"

namespace termos::lab {
namespace {

std::optional<Number> ownNumberOf(const std::string& id) {
  const Value value = Value::text(id);
  if (value.kind() != Value::Kind::Integer || value.asInteger() < 1 || value.asInteger() > kLastNumber)
    return std::nullopt;
  return static_cast<Number>(value.asInteger());
}

Variables describeNode(const std::string& prefix, const std::string& id, Number number, IpAddress::Version ip) {
  return {{prefix + "id", id},
          {prefix + "number", std::to_string(number)},
          {prefix + "address", addressOf(number, ip).text()},
          {prefix + "prefix", IpPrefix{addressOf(number, ip), addressOf(number, ip).bits()}.text()},
          {prefix + "link_local", linkLocalOf(number).text()},
          {prefix + "mac", macText(macOf(number))},
          {prefix + "router_id", addressOf(number, IpAddress::Version::V4).text()}};
}

bool isInstalled(const std::string& command) {
  if (command.find('/') != std::string::npos) return !command.starts_with('/') || access(command.c_str(), X_OK) == 0;
  const std::string path = commandPath();
  return std::ranges::any_of(wordsOf(path, ":"), [&](std::string_view folder) {
    return access(fmt::format("{}/{}", folder, command).c_str(), X_OK) == 0;
  });
}

/// Fills in one node's placeholders.
class Filler {
 public:
  Filler(const Settings& settings, const Program& program, const std::string& id, Numbering& numbering)
      : settings_(settings), program_(program), numbering_(numbering), number_(numbering.of(id)) {
    scope_.addTexts(describeNode("", id, number_, settings.ip));
    scope_.addTexts({{"interface", kInterface},
                     {"ip", settings.ip == IpAddress::Version::V4 ? "4" : "6"},
                     {"folder", kOwnFolder},
                     {"here", program.folder},
                     {"seed", std::to_string(settings.seed)}});
    // The first to name a variable gives its value.
    scope_.addVariables(settings.setVariables, settings.folder);
    if (settings.nodes.contains(id)) scope_.addVariables(settings.nodes.at(id).variables, settings.folder);
    scope_.addVariables(settings.variables, settings.folder);
    scope_.addVariables(program.variables, program.folder);
  }

  /// A line or word that speaks of a peer stands once for each other node.
  Words fill(std::string_view pattern) const {
    const std::set<std::string> names = campaign::placeholdersIn(pattern);
    const auto isOfPeer = [&](const std::string& name) {
      return name.starts_with("peer_") && !scope_.has(withoutUnit(name)) && !scope_.has(name);
    };
    if (std::ranges::none_of(names, isOfPeer)) return {filledWith(pattern, scope_)};
    if (numbering_.known().empty()) {
      throw Error(program_.place +
                  ": this program lists its peers, so beside sumo or command, nodes must list their ids");
    }
    Words copies;
    for (const auto& [number, id] : numbering_.known()) {
      Scope scope = scope_;
      scope.addTexts(describeNode("peer_", id, number, settings_.ip));
      if (number != number_) copies.push_back(filledWith(pattern, scope));
    }
    return copies;
  }

  std::string fillFile(std::string_view rest) const {
    std::string text;
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      for (const std::string& copy : fill(line)) text += copy;
      rest.remove_prefix(line.size());
    }
    return text;
  }

 private:
  std::string filledWith(std::string_view pattern, const Scope& scope) const {
    try {
      return scope.fill(pattern);
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", program_.place, error.what()));
    }
  }

  const Settings& settings_;
  const Program& program_;
  const Numbering& numbering_;
  Number number_;
  Scope scope_;
};

void requireCommand(const std::string& command, const std::string& user, const std::string& package) {
  if (isInstalled(command)) return;
  throw Error(fmt::format("{} needs {}, which is not installed{}", user, command,
                          package.empty() ? "" : "; on Debian, run `apt install " + package + "`"));
}

}  // namespace

Numbering::Numbering(const Words& known) {
  for (const std::string& id : known) {
    if (ownNumberOf(id)) of(id);
  }
  for (const std::string& id : known) of(id);
  known_ = ids_;
}

Number Numbering::of(const std::string& id) {
  if (const auto found = numbers_.find(id); found != numbers_.end()) return found->second;
  while (ids_.contains(lowestFree_)) ++lowestFree_;
  const std::optional<Number> own = ownNumberOf(id);
  const Number number = own && !ids_.contains(*own) ? *own : lowestFree_;
  if (number > kLastNumber) throw Error(fmt::format("a lab has addresses for only {} nodes", kLastNumber));
  ids_.emplace(number, id);
  return numbers_[id] = number;
}

Recipe::Recipe(const Settings& settings, const std::string& program, const std::string& id, Numbering& numbering)
    : name_(program) {
  if (!settings.programs.contains(program)) {
    throw Error(
        fmt::format("{}: the schedule has node {} run {}, but there is no such program", settings.file, id, program));
  }
  program_ = &settings.programs.at(program);
  const Filler filler(settings, *program_, id, numbering);
  for (const auto& [name, text] : program_->files)
    letters_.push_back({Letter::Kind::File, {name, filler.fillFile(text)}});

  const auto addCommands = [&](Letter::Kind kind, const std::vector<Words>& commands) {
    for (const Words& command : commands) {
      Words words;
      for (const std::string& word : command) std::ranges::move(filler.fill(word), std::back_inserter(words));
      if (words.empty()) continue;
      requireCommand(words.front(), "the program " + program, program_->package);
      Words letter = {std::filesystem::path(words.front()).filename()};
      if (settings.speed != 1) {
        requireCommand("faketime", "a speed other than 1", "faketime");
        letter.insert(letter.end(), {"faketime", "-m", "-f", fmt::format("+0 x{}", settings.speed)});
      }
      letter.insert(letter.end(), words.begin(), words.end());
      letters_.emplace_back(kind, std::move(letter));
    }
  };
  addCommands(Letter::Kind::Setup, program_->setup);
  addCommands(Letter::Kind::Daemon, program_->daemons);
  addCommands(Letter::Kind::Task, program_->tasks);
  const Number number = numbering.of(id);
  letters_.push_back({Letter::Kind::Build, {std::to_string(number), addressOf(number, settings.ip).text()}});
}

void Recipe::sendTo(const Channel& init) const {
  for (const auto& [kind, words] : letters_) init.send(kind, words);
}

}  // namespace termos::lab
