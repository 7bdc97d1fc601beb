#include "lab/file/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.h"
#include "lab/addresses.h"
#include "lab/file/program_file.h"
#include "lab/file/section.h"
#include "lab/file/variable_use.h"
#include "session/installation.h"
#include "traces/parsing/words.h"

namespace termos::lab {
namespace {

namespace fs = std::filesystem;

/// The keys that `--set` can reach, by their table.
const std::map<std::string, std::string> kSettingKeys = {
    {"", "nodes program duration settle speed max_lag ip"},
    {"links", "up trace sumo command range from format step map columns time_unit geo"},
    {"churn", "start changes interval degree connected faults kinds fault_time messages"},
    {"radio", "loss delay jitter"},
    {"probes", "start interval size flows connected_only"}};

constexpr std::size_t kMostChanges = 10'000'000;

Words settingNames() {
  Words names;
  for (const auto& [table, keys] : kSettingKeys) {
    for (const std::string_view key : wordsOf(keys))
      names.push_back(fmt::format("{}{}{}", table, table.empty() ? "" : ".", key));
  }
  return names;
}

class SettingsReader {
 public:
  SettingsReader(const std::string& file, const Words& assignments, std::uint64_t seed)
      : root_(mapping_file::parseFile(file)) {
    settings_.file = file;
    settings_.folder = fs::absolute(file).parent_path();
    settings_.seed = seed;
    settings_.variables = variablesIn(root_.get("variables"));
    usedInFile_ = variablesUsedIn(&root_);
    for (const std::string& assignment : assignments) assign(assignment);
    scope_.addVariables(settings_.setVariables, settings_.folder);
    scope_.addVariables(settings_.variables, settings_.folder);
    scope_.addTexts({{"seed", std::to_string(seed)}, {"here", settings_.folder}});
  }

  Settings read() {
    const Section top(&root_, "the file",
                      kSettingKeys.at("") + " variables programs node links schedule churn radio probes", scope_);
    settings_.duration = top.seconds("duration", 0.001);
    settings_.settle = top.seconds("settle").value_or(settings_.settle);
    settings_.speed = top.number("speed", 0.01, 1000).value_or(1);
    settings_.maxLag = top.seconds("max_lag", 0.001).value_or(settings_.maxLag);
    const std::string ip = top.text("ip").value_or("6");
    if (ip != "4" && ip != "6") refuseAt(*top.get("ip"), "ip is 4 or 6");
    if (ip == "4") settings_.ip = IpAddress::Version::V4;
    readNodes(top);
    readPrograms(top);
    checkSetVariables();
    readLinks(section("links"));
    for (const toml::node* entry : mapping_file::itemsIn(top.get("schedule"))) readEntry(*entry);
    if (top.has("churn")) readChurn(section("churn"));
    readRadio(section("radio"));
    if (top.has("probes")) readProbes(section("probes"));
    checkVariablesAreUsed();
    sortAssignments();
    return std::move(settings_);
  }

 private:
  Section section(const std::string& name) const { return {root_.get(name), name, kSettingKeys.at(name), scope_}; }

  /// A variable of the file goes before a setting of the same name.
  void assign(const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) throw Error(fmt::format("--set {}: write NAME=VALUE", assignment));
    const std::string name = assignment.substr(0, equals);
    const std::string value = assignment.substr(equals + 1);
    if (settings_.variables.contains(name) || std::ranges::count(settingNames(), name) == 0) {
      settings_.setVariables[name] = value;
      return;
    }
    setKeys_.insert(name);
    const std::size_t dot = name.find('.');
    toml::node* table = &root_;
    if (dot != std::string::npos) table = &root_.emplace<toml::table>(name.substr(0, dot)).first->second;
    if (!table->is_table()) refuseAt(*table, fmt::format("write [{}] above its keys", name.substr(0, dot)));
    // A path on the command line starts from the current folder, not from the file's.
    const bool isPath = name == "links.trace" || name == "links.sumo";
    table->as_table()->insert_or_assign(name.substr(dot + 1),
                                        isPath && !value.empty() ? fs::absolute(value).string() : value);
  }

  void checkSetVariables() const {
    std::set<std::string> known;
    const auto note = [&](const Variables& variables) {
      for (const auto& [name, value] : variables) known.insert(name);
    };
    note(settings_.variables);
    for (const auto& [name, program] : settings_.programs) note(program.variables);
    for (const auto& [id, node] : settings_.nodes) note(node.variables);
    for (const auto& [name, value] : settings_.setVariables) {
      if (known.contains(name)) continue;
      Words names = settingNames();
      names.insert(names.begin(), known.begin(), known.end());
      throw Error(fmt::format("--set: there is no variable or setting {}; {}", name,
                              mapping_file::hintAt(name, names, "names")));
    }
  }

  Names variablesUsedUnder(std::string_view keys, Names names = {}) const {
    for (const std::string_view key : wordsOf(keys)) names.merge(variablesUsedIn(root_.at_path(key).node()));
    return withIndirectUses(std::move(names), settings_);
  }

  void checkVariablesAreUsed() const {
    Names used = variablesUsedIn(&root_);
    used.insert(usedInFile_.begin(), usedInFile_.end());
    used.merge(variablesOfPrograms(settings_));
    used = withIndirectUses(std::move(used), settings_);
    checkAreUsed(root_.get("variables"), used);
    for (const auto& [id, table] : mapping_file::tableIn(root_.get("node"), "node")) {
      checkAreUsed(table.as_table()->get("variables"), used);
    }
  }

  /// Finds what a played schedule must honour of the command line, and what it makes void.
  void sortAssignments() {
    const Names ofDuration = variablesUsedUnder("duration");
    const Names ofSchedule = variablesUsedUnder("nodes settle links schedule churn radio");
    const Names ofRest =
        variablesUsedUnder("program duration speed max_lag ip node probes links.range", variablesOfPrograms(settings_));
    settings_.durationWasSet = setKeys_.contains("duration");
    for (const auto& [name, value] : settings_.setVariables) {
      if (ofDuration.contains(name)) settings_.durationWasSet = true;
      if (ofSchedule.contains(name) && !ofRest.contains(name)) settings_.setForSchedule.push_back(name);
    }
    for (const std::string& key : setKeys_) {
      if (key != "links.range" && isAmong(key.substr(0, key.find('.')), "nodes settle links churn radio")) {
        settings_.setForSchedule.push_back(key);
      }
    }
  }

  void readNodes(const Section& top) {
    if (!top.has("nodes")) return;
    if (!top.get("nodes")->is_array() && top.list("nodes").size() == 1) {
      settings_.nodeCount = top.count("nodes", 1, kLastNumber);
      return;
    }
    settings_.nodeIds = top.list("nodes");
    const std::set<std::string> distinct(settings_.nodeIds.begin(), settings_.nodeIds.end());
    if (distinct.empty() || distinct.contains("") || distinct.size() < settings_.nodeIds.size()) {
      refuseAt(*top.get("nodes"), "nodes is a count, or a list of ids that differ from each other");
    }
  }

  void readPrograms(const Section& top) {
    settings_.programs = shippedPrograms();
    for (const auto& [name, table] : mapping_file::tableIn(top.get("programs"), "programs")) {
      settings_.programs.insert_or_assign(std::string(name.str()), programIn(table));
    }
    settings_.dealtPrograms = top.list("program");
    for (const std::string& name : settings_.dealtPrograms) findProgram(name, *top.get("program"));
    for (const auto& [id, table] : mapping_file::tableIn(top.get("node"), "node")) {
      const Section node(&table, "[node.ID]", "program variables", scope_);
      const std::optional<std::string> program = node.text("program");
      if (program) findProgram(*program, *node.get("program"));
      settings_.nodes[std::string(id.str())] = {placeOfSetting(table), program.value_or(""),
                                                variablesIn(node.get("variables"))};
    }
  }

  void findProgram(const std::string& name, const toml::node& where) {
    if (settings_.programs.contains(name)) return;
    if (name.ends_with(".toml")) {
      settings_.programs.emplace(name, programIn(mapping_file::parseFile(located(name))));
      return;
    }
    Words known;
    for (const auto& [other, program] : settings_.programs) known.push_back(other);
    refuseAt(where, fmt::format("there is no program {}; {}", name, mapping_file::hintAt(name, known, "programs")));
  }

  /// From the lab file's folder or, since a variable may have brought it, from the current one.
  std::string located(const std::string& path) const {
    const fs::path beside = fs::path(settings_.folder) / path;
    return fs::exists(beside) ? beside.string() : path;
  }

  void readLinks(const Section& links) {
    listLinks(links, "up", EventKind::Link, 0);
    settings_.listsFirstLinks = links.has("up");
    settings_.range = links.number("range", 0, 1e9);
    if (const auto from = links.number("from", -9e9, 9e9)) settings_.from = parseTime(fmt::to_string(*from));
    const std::string trace = links.text("trace").value_or("");
    const std::string sumo = links.text("sumo").value_or("");
    settings_.command = links.words("command");
    if (int{!trace.empty()} + int{!sumo.empty()} + int{!settings_.command.empty()} > 1) {
      refuseAt(*root_.get("links"), "links come from one of trace, sumo and command, not from several");
    }
    if (!sumo.empty()) settings_.command = {"termos-sumo", located(sumo)};
    if (trace.empty()) return;
    TraceInput& input = settings_.trace.emplace(TraceInput{.paths = {located(trace)}});
    input.options.format = links.text("format").value_or("");
    input.options.step = links.number("step", 0.001, kLongestSeconds);
    input.options.columns = links.text("columns").value_or("");
    input.options.timeUnit = links.text("time_unit").value_or("");
    input.options.geo = links.flag("geo").value_or(false);
    if (const auto map = links.text("map")) input.maps = {located(*map)};
  }

  void listLinks(const Section& section, std::string_view key, EventKind kind, Time time) {
    for (const auto& [node, peer] : section.pairs(key, '-')) {
      settings_.listed.push_back({{time, kind, node, peer}, placeOfSetting(*section.get(key))});
    }
  }

  void readEntry(const toml::node& table) {
    const bool isFault = table.is_table() && table.as_table()->contains("fault");
    const Section entry(
        &table, "[[schedule]]",
        isFault ? "at fault node peer for message where nth count loss delay jitter seed" : "at link unlink fault",
        scope_);
    const std::optional<Time> time = entry.seconds("at");
    if (!time) refuseAt(table, "say when this happens, in seconds, as in at = 10");
    if (!isFault) {
      if (!entry.has("link") && !entry.has("unlink")) refuseAt(table, "say what happens: link, unlink or fault");
      listLinks(entry, "unlink", EventKind::Unlink, *time);
      return listLinks(entry, "link", EventKind::Link, *time);
    }
    if (!entry.has("node")) refuseAt(table, "say which node has this fault, as in node = 2");
    Change change{*time, EventKind::Action, *entry.text("node"), entry.text("peer").value_or("")};
    for (const auto& [key, node] : *table.as_table()) {
      if (isAmong(key.str(), "at node peer where")) continue;
      change.fields.emplace(key.str() == "fault" ? "kind" : key.str(), entry.value(node, key.str()));
    }
    for (const auto& [key, node] : mapping_file::tableIn(entry.get("where"), "where")) {
      change.fields.emplace(fmt::format("{}{}", kWherePrefix, key.str()), entry.value(node, key.str()));
    }
    try {
      faultIn(change);
    } catch (const Error& error) {
      refuseAt(table, error.what());
    }
    settings_.listed.push_back({std::move(change), placeOfSetting(table)});
  }

  void readChurn(const Section& section) {
    Churn& churn = settings_.churn.emplace();
    churn.start = section.seconds("start").value_or(churn.start);
    churn.changes = section.count("changes", 0, kMostChanges).value_or(0);
    churn.interval = section.seconds("interval", 0.001).value_or(churn.interval);
    churn.degree = section.number("degree", 0, kLastNumber).value_or(churn.degree);
    churn.connected = section.flag("connected").value_or(churn.connected);
    churn.faults = section.count("faults", 0, kMostChanges).value_or(0);
    churn.faultTime = section.seconds("fault_time", 0.001).value_or(churn.faultTime);
    churn.messages = section.list("messages");
    try {
      for (const std::string& name : churn.messages) checkMessageName(name);
    } catch (const Error& error) {
      refuseAt(*section.get("messages"), error.what());
    }
    if (static_cast<double>(churn.interval) / kSecond * static_cast<double>(churn.changes + churn.faults) >
        kLongestSeconds / 10) {
      refuseAt(*root_.get("churn"), "so many changes at this interval would take years");
    }
    using enum Fault::Kind;
    const std::vector kinds = {Drop, Impair, OneWay, Kill, Restart, Pause};
    for (const std::string& name : section.list("kinds")) {
      const auto kind = std::ranges::find_if(kinds, [&](Fault::Kind known) { return spelling(known) == name; });
      if (kind == kinds.end()) {
        refuseAt(*section.get("kinds"),
                 fmt::format("{} is none of drop, impair, oneway, kill, restart and pause", name));
      }
      churn.kinds.push_back(*kind);
    }
    if (churn.kinds.empty()) churn.kinds = kinds;
  }

  void readRadio(const Section& radio) {
    for (const auto& [key, most] : {std::pair("loss", 1.0), {"delay", kLongestSeconds}, {"jitter", kLongestSeconds}}) {
      const double number = radio.number(key, 0, most).value_or(0);
      if (number > 0) settings_.radio.emplace(key, Value::real(number));
    }
  }

  void readProbes(const Section& section) {
    Probes probes;
    probes.start = section.seconds("start").value_or(probes.start);
    probes.interval = section.seconds("interval").value_or(probes.interval);
    probes.size = section.count("size", 10, 1400).value_or(probes.size);
    probes.flows = section.pairs("flows", '>');
    probes.connectedOnly = section.flag("connected_only").value_or(probes.connectedOnly);
    if (probes.interval > 0) settings_.probes = std::move(probes);
  }

  toml::table root_;
  Settings settings_;
  Scope scope_;
  Names setKeys_;
  Names usedInFile_;  ///< Before --set has replaced any key.
};

}  // namespace

Settings readSettings(const std::string& file, const Words& assignments, std::uint64_t seed) {
  return SettingsReader(givenOrShipped(file), assignments, seed).read();
}

}  // namespace termos::lab
