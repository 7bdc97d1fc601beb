#include "campaign/definition.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "campaign/folder.h"
#include "core/error.h"
#include "io/text.h"
#include "language/suggest.h"

namespace termos::campaign {
namespace {

constexpr std::uint64_t kMostRuns = 100'000;

const Words kTopKeys = {
    "scenarios",        "command", "seeds", "timeout", "only",  "sources", "strict_end", "until_first_end",
    "require_coverage", "grid",    "set",   "limits",  "slurm", "range",   "skip",       "map"};

[[noreturn]] void refuse(const toml::source_region& place, std::string_view why) {
  throw Error(fmt::format("{}:{}: {}", place.path ? *place.path : "", place.begin.line, why));
}

std::string orDidYouMean(const std::string& name, const Words& known, std::string_view otherwise) {
  const std::optional<std::string> meant = likelyMeant(name, known);
  return meant ? fmt::format("did you mean {}?", *meant) : std::string(otherwise);
}

/// TOML puts a key into the last table that was opened, which is easily overlooked.
std::string misplacement(const std::string& key) {
  return std::ranges::count(kTopKeys, key) > 0 ? fmt::format("; the campaign's {} goes above the first [table]", key)
                                               : "";
}

void checkKeys(const toml::table& table, const Words& known) {
  for (const auto& [key, node] : table) {
    const std::string name(key.str());
    if (std::ranges::count(known, name) > 0) continue;
    refuse(key.source(), fmt::format("there is no key {} here; {}{}", name,
                                     orDidYouMean(name, known, fmt::format("the keys are {}", fmt::join(known, ", "))),
                                     misplacement(name)));
  }
}

const toml::table& tableAt(const toml::table& top, std::string_view key) {
  static const toml::table empty;
  const toml::node* node = top.get(key);
  if (node != nullptr && !node->is_table()) refuse(node->source(), fmt::format("{0} is a table: write [{0}]", key));
  return node != nullptr ? *node->as_table() : empty;
}

std::string textOf(const toml::node& node, std::string_view key) {
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* real = node.as_floating_point()) {
    const std::string text = fmt::to_string(real->get());
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
  }
  if (!node.is_string())
    refuse(node.source(), fmt::format("{}: a value is text in quotes, a number, true or false", key));
  const std::string& text = node.as_string()->get();
  if (text.find('\0') != std::string::npos) refuse(node.source(), fmt::format("{}: no argument can hold a NUL", key));
  return text;
}

/// One value counts as a list of one.
Words textsOf(const toml::node* node, std::string_view key) {
  if (node == nullptr) return {};
  if (!node->is_array()) return {textOf(*node, key)};
  Words texts;
  for (const toml::node& item : *node->as_array()) texts.push_back(textOf(item, key));
  return texts;
}

bool flagAt(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node != nullptr && !node->is_boolean()) refuse(node->source(), fmt::format("{} is true or false, unquoted", key));
  return node != nullptr && node->as_boolean()->get();
}

std::size_t countAt(const toml::table& table, std::string_view key, std::size_t otherwise) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return otherwise;
  const std::int64_t count = node->value_exact<std::int64_t>().value_or(0);
  if (count < 1) refuse(node->source(), fmt::format("{} is a whole number above 0, unquoted", key));
  return static_cast<std::size_t>(count);
}

std::optional<double> positiveOf(const toml::node* node, std::string_view otherwise) {
  if (node == nullptr) return std::nullopt;
  const double number = node->value<double>().value_or(0);
  if (!(number > 0) || !std::isfinite(number)) refuse(node->source(), otherwise);
  return number;
}

Words rangeOf(const toml::table& range) {
  checkKeys(range, {"from", "to"});
  const auto from = range["from"].value_exact<std::int64_t>();
  const auto to = range["to"].value_exact<std::int64_t>();
  if (!from || !to || *from > *to) refuse(range.source(), "write a range of whole numbers as { from = 1, to = 20 }");
  const std::uint64_t steps = static_cast<std::uint64_t>(*to) - static_cast<std::uint64_t>(*from);
  if (steps >= kMostRuns) refuse(range.source(), "a campaign has at most " + counted(kMostRuns, "run"));
  Words values;
  for (std::uint64_t step = 0; step <= steps; ++step)
    values.push_back(std::to_string(*from + static_cast<std::int64_t>(step)));
  return values;
}

Axis axisOf(const std::string& name, const toml::node& node, const std::set<std::string>& used) {
  if (!used.contains(name)) {
    refuse(node.source(), fmt::format("neither the command nor [set] uses {{{}}}, so it would change nothing{}", name,
                                      misplacement(name)));
  }
  Axis axis{name, node.is_table() ? rangeOf(*node.as_table()) : textsOf(&node, name)};
  if (axis.values.empty()) refuse(node.source(), fmt::format("{} has no value, so there would be no run", name));
  std::set<std::string> seen;
  for (const std::string& value : axis.values) {
    if (!seen.insert(value).second) refuse(node.source(), fmt::format("{} has the value {} twice", name, value));
  }
  return axis;
}

std::vector<Axis> axesOf(const toml::table& top, const std::set<std::string>& used) {
  std::vector<Axis> axes;
  for (const auto& [key, node] : tableAt(top, "grid")) {
    const std::string name(key.str());
    if (name == kSeed) refuse(key.source(), "seeds go above the first [table], as seeds = [1, 2, 3]");
    if (name == kRunFolder) refuse(key.source(), "run_folder is set by termos; choose another name");
    if (!isPlaceholderName(name)) refuse(key.source(), name + ": a name is a letter and then letters, digits, _ and -");
    axes.push_back(axisOf(name, node, used));
  }
  if (const toml::node* seeds = top.get("seeds")) {
    // `seeds = 20` could mean twenty of them.
    if (seeds->is_value())
      refuse(seeds->source(), "write seeds as a list, [1, 2, 3], or a range, { from = 1, to = 20 }");
    axes.push_back(axisOf(kSeed, *seeds, used));
  }
  if (axes.empty()) refuse(top.source(), "there is nothing to vary: add seeds = [1, 2, 3] or a [grid]");
  std::uint64_t runs = 1;
  for (const Axis& axis : axes) {
    runs *= axis.values.size();
    if (runs > kMostRuns) refuse(top.source(), "a campaign has at most " + counted(kMostRuns, "run"));
  }
  return axes;
}

void notePlaceholders(const toml::node& node, const std::string& pattern, const Words& known,
                      std::set<std::string>& used) {
  for (const std::string& name : placeholdersIn(pattern)) {
    used.insert(name);
    if (std::ranges::count(known, name) > 0) continue;
    const std::string advice =
        name == kSeed ? "add seeds = [1, 2, 3] above the first [table]"
                      : orDidYouMean(name, known, "add it to [grid], or write {{" + name + "}} for the text itself");
    refuse(node.source(), fmt::format("{{{}}} has no values; {}", name, advice));
  }
}

/// A value inside the script of `sh -c` would be read as shell text.
void checkShellScripts(const toml::node& node, const Words& command) {
  const std::set<std::string> shells = {"sh", "bash", "dash", "zsh", "ksh"};
  auto word = std::ranges::find_if(command, [&](const fs::path& path) { return shells.contains(path.filename()); });
  word = std::find_if(word, command.end(), [](const std::string& flags) {
    return flags.starts_with('-') && flags.find('c') != std::string::npos &&
           flags.find_first_not_of("ceilux", 1) == std::string::npos;
  });
  word = std::find_if(word, command.end(), [](const std::string& script) { return !script.starts_with('-'); });
  if (word == command.end() || placeholdersIn(*word).empty()) return;
  refuse(node.source(),
         R"(a value may not become shell text; pass it as an argument: ["sh", "-c", './sim "$1"', "sh", "{seed}"])");
}

Definition definitionOf(const toml::table& top) {
  checkKeys(top, kTopKeys);
  const toml::table& slurm = tableAt(top, "slurm");
  checkKeys(slurm, {"options", "array_size", "result_wait"});
  Definition definition{.scenarios = textsOf(top.get("scenarios"), "scenarios")};
  definition.slurm = {textsOf(slurm.get("options"), "options"), countAt(slurm, "array_size", SlurmOptions().arraySize),
                      countAt(slurm, "result_wait", SlurmOptions().resultWait)};
  for (const std::string& option : definition.slurm.arguments) {
    // sbatch would take any other word for the script.
    if (!option.starts_with('-'))
      refuse(slurm.get("options")->source(), "write each of sbatch's options as \"--name=value\"");
  }
  if (definition.scenarios.empty())
    refuse(top.source(), R"(name the scenarios above the first [table]: scenarios = ["rules.termos"])");

  Plan& plan = definition.plan;
  const toml::node* command = top.get("command");
  plan.command = textsOf(command, "command");
  if (plan.command.empty() || !command->is_array()) {
    refuse((command != nullptr ? command : &top)->source(),
           R"(write the command above the first [table], as a list of words: command = ["./sim", "--seed={seed}"])");
  }
  checkShellScripts(*command, plan.command);
  plan.only = textsOf(top.get("only"), "only");
  plan.skip = textsOf(top.get("skip"), "skip");
  const toml::table& limits = tableAt(top, "limits");
  checkKeys(limits, {"runs", "matches", "keys", "repeats"});
  for (const auto& [key, node] : limits) plan.limits.emplace(key.str(), std::to_string(countAt(limits, key.str(), 0)));
  plan.sources = countAt(top, "sources", 1);
  plan.strictEnd = flagAt(top, "strict_end");
  plan.untilFirstEnd = flagAt(top, "until_first_end");
  plan.requireCoverage = flagAt(top, "require_coverage");
  plan.timeout = positiveOf(top.get("timeout"), "timeout is a number of seconds above 0, such as 600");
  plan.range = positiveOf(top.get("range"), "range is a number of metres above 0, such as 250");

  for (const auto& [key, node] : tableAt(top, "grid")) plan.parameters.emplace_back(key.str());
  if (top.contains("seeds")) plan.parameters.push_back(kSeed);
  std::set<std::string> used;
  for (const auto& [key, node] : tableAt(top, "set")) {
    notePlaceholders(node, plan.settings[std::string(key.str())] = textOf(node, key.str()), plan.parameters, used);
  }
  plan.maps = textsOf(top.get("map"), "map");
  for (const std::string& map : plan.maps) notePlaceholders(*top.get("map"), map, plan.parameters, used);
  Words known = plan.parameters;
  known.push_back(kRunFolder);
  for (const std::string& word : plan.command) notePlaceholders(*command, word, known, used);
  plan.runs = combinations(axesOf(top, used));
  return definition;
}

}  // namespace

Definition readDefinition(const fs::path& file) {
  try {
    Definition definition = definitionOf(toml::parse(readWhole(file), file.string()));
    definition.plan.name = file.stem();
    definition.plan.directory = fs::canonical(fs::absolute(file).parent_path());
    return definition;
  } catch (const toml::parse_error& error) {
    refuse(error.source(), fmt::format("this is not TOML in UTF-8: {}", error.description()));
  }
}

}  // namespace termos::campaign
