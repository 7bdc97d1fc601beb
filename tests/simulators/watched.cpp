#include "watched.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>

namespace termos::testing {
namespace {

std::vector<Json> parseLines(const std::string& text) {
  std::vector<Json> parsed;
  for (const std::string& line : splitLines(text)) parsed.push_back(Json::parse(line));
  return parsed;
}

}  // namespace

Watch::Watch(const Words& scenariosAndOptions, const Words& simulator) {
  Words words = command(scenariosAndOptions);
  words.emplace_back("--");
  words.insert(words.end(), simulator.begin(), simulator.end());
  result = run(words, {}, {.patience = std::chrono::minutes(10)});
  REQUIRE_MESSAGE(result.status != 2, result.err);
}

Watch::Watch() {
  const std::string endpoint = "ipc://" + folder_ / "monitor";
  monitor_.emplace(command({idleScenario(), "--listen", endpoint}));
  setenv("TERMOS_ENDPOINT", endpoint.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
}

void Watch::finish() {
  unsetenv("TERMOS_ENDPOINT");  // NOLINT(concurrency-mt-unsafe)
  if (monitor_) result = monitor_->wait();
}

Words Watch::command(const Words& scenariosAndOptions) const {
  Words words{program(),           "watch",      "--record",          folder_ / "run.mcap", "--summary",
              folder_ / "summary", "--verdicts", folder_ / "verdicts"};
  words.insert(words.end(), scenariosAndOptions.begin(), scenariosAndOptions.end());
  return words;
}

Json Watch::scenarios() const { return Json::parse(readFile(folder_ / "summary")).at("scenarios"); }

int Watch::count(const std::string& scenario, const std::string& verdict) const {
  return scenarios().at(scenario).at(verdict);
}

std::vector<Json> Watch::failures(const std::string& scenario) const {
  std::vector<Json> found;
  for (const std::string& line : splitLines(readFile(folder_ / "verdicts"))) {
    if (contains(line, "\"fail\"")) found.push_back(Json::parse(line));
  }
  return select(found, {{"scenario", scenario}, {"verdict", "fail"}});
}

Events Watch::events() const { return eventsOf(folder_ / "run.mcap"); }

Json replay(const Words& scenariosAndOptions, const Events& events) {
  std::string lines;
  for (const Json& event : events) lines.append(event.dump()).append("\n");
  const TemporaryFolder folder;
  Words words{"replay", "--trace", folder.write("trace.jsonl", lines), "--summary", "-", "--quiet"};
  words.insert(words.end(), scenariosAndOptions.begin(), scenariosAndOptions.end());
  const Finished done = runTermos(words);
  REQUIRE_MESSAGE(done.status <= 1, done.err);
  return Json::parse(done.out).at("scenarios");
}

Events eventsOf(const std::string& trace) { return parseLines(runTermos({"convert", trace, "-o", "-"}).out); }

Events lacking(Events events, const Words& names) {
  for (Json& event : events) {
    for (const char* part : {"fields", "attrs"}) {
      if (!event.contains(part)) continue;
      for (const std::string& name : names) event[part].erase(name);
    }
  }
  return events;
}

Events select(const Events& events, const Json& pattern) {
  Events chosen;
  std::ranges::copy_if(events, std::back_inserter(chosen), [&](const Json& event) {
    for (const auto& [key, value] : pattern.items()) {
      if (!event.contains(key) || event[key] != value) return false;
    }
    return true;
  });
  return chosen;
}

std::string roadFile(const std::string& name) { return TERMOS_BUILD_DIR "/share/termos/road/" + name; }

std::string idleScenario() { return sourcePath("tests/simulators/idle.termos"); }

}  // namespace termos::testing
