// The reference is itself held to the conformance cases, whose results come from neither it nor the engine.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>

#include "checker/shares.h"
#include "language/parse.h"

namespace termos::reference {
namespace {

using Json = nlohmann::json;
/// Its reals hold an epoch-sized time to the nanosecond.
using PreciseJson =
    nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t, long double>;

std::optional<Value> valueOf(const Json& json) {
  if (json.is_boolean()) return makeBoolean(json);
  if (json.is_number_integer()) return makeInteger(json);
  if (json.is_number()) return makeReal(json);
  if (json.is_string()) return makeText(json);
  if (!json.is_array()) return std::nullopt;
  std::vector<Value> members;
  for (const Json& member : json) {
    if (member.is_structured()) return std::nullopt;
    if (const std::optional<Value> value = valueOf(member)) members.push_back(*value);
  }
  return makeSet(members);
}

Event readEvent(const std::string& line) {
  Json json = Json::parse(line);
  Event event;
  event.time = std::llround(PreciseJson::parse(line).at("t").get<long double>() * 1e9L);
  event.kind = Event::Kind(std::ranges::find(kEventWords, json.at("event").get<std::string>()) - kEventWords.begin());
  if (const auto node = valueOf(json["node"])) event.node = asNode(*node);
  if (const auto peer = valueOf(json["peer"])) event.peer = asNode(*peer);
  event.name = json.value(event.kind == Event::Kind::Link ? "label" : "name", "link");
  event.id = valueOf(json["id"]);
  if (changesRow(event)) event.key = valueOf(json["key"]);
  event.position = {json.value("x", 0.0), json.value("y", 0.0), json.value("z", 0.0)};
  for (const auto& field : json[isMessageOrAction(event) || changesRow(event) ? "fields" : "attrs"].items()) {
    if (const std::optional<Value> value = valueOf(field.value())) event.fields[field.key()] = *value;
  }
  return event;
}

/// The expected times are written as doubles, so they are compared to the microsecond.
Json microseconds(const Json& seconds) {
  return seconds.is_null() ? seconds : Json(std::llround(double{seconds} * 1e6));
}
Json microseconds(Nanoseconds time) { return microseconds(Json(static_cast<double>(time) / 1e9)); }

using Lines = std::multiset<std::string>;

Lines expectedLines(Json lines) {
  Lines result;
  for (Json& line : lines) {
    for (const char* key : {"start", "t", "end"}) {
      if (line.contains(key)) line[key] = microseconds(line[key]);
    }
    if (line.contains("times")) {
      for (Json& time : line["times"]) time = microseconds(time);
    }
    result.insert(line.dump());
  }
  return result;
}

void addMatches(const Checked& checked, Lines& lines) {
  for (const Match& match : checked.matches) {
    Json line = {{"scenario", checked.scenario->name.text}, {"roles", match.cast}};
    line["end"] = match.end ? microseconds(*match.end) : Json();
    for (const Nanoseconds time : match.times) line["times"].push_back(microseconds(time));
    lines.insert(line.dump());
  }
}

void addVerdicts(const Checked& checked, Lines& lines) {
  for (const Verdict& verdict : checked.verdicts) {
    if (verdict.outcome == "inconclusive") continue;
    const Json line = {{"scenario", checked.scenario->name.text},
                       {"roles", checked.matches[verdict.match].cast},
                       {"verdict", verdict.outcome},
                       {"reason", verdict.reason},
                       {"start", microseconds(verdict.start)},
                       {"t", microseconds(verdict.time)}};
    lines.insert(line.dump());
  }
}

void checkSummary(const Checked& checked, const Json& summary) {
  const Json& row = summary.at("scenarios").at(checked.scenario->name.text);
  CHECK(row.at("matches").get<std::size_t>() == checked.matches.size());
  CHECK(row.at("runs").get<std::size_t>() == checked.verdicts.size());
  for (const std::string outcome : {"pass", "fail", "inconclusive", "pending", "error"}) {
    CHECK(row.at(outcome).get<int>() == std::ranges::count(checked.verdicts, outcome, &Verdict::outcome));
  }
  const auto unconnected = summary.value("unconnected", std::set<std::string>());
  CHECK(isConnected(*checked.scenario) != unconnected.contains(checked.scenario->name.text));
}

int exitStatusOf(const std::vector<Checked>& results) {
  const auto isDoubtful = [](const Checked& checked) {
    return !checked.skippedWrites.empty() || std::ranges::count(checked.verdicts, "error", &Verdict::outcome) > 0;
  };
  if (std::ranges::any_of(results, isViolated)) return 1;
  return std::ranges::any_of(results, isDoubtful) ? 3 : 0;
}

void checkCase(const std::filesystem::path& folder) {
  std::ifstream text(folder / "scenario.termos");
  std::vector<Diagnostic> diagnostics;
  const syntax::File file = parse({"scenario.termos", {std::istreambuf_iterator<char>(text), {}}}, diagnostics);
  REQUIRE(diagnostics.empty());
  Trace trace;
  std::ifstream lines(folder / "trace.jsonl");
  for (std::string line; std::getline(lines, line);) trace.push_back(readEvent(line));
  const Json expected = Json::parse(std::ifstream(folder / "expected.json"));

  Lines matches;
  Lines verdicts;
  const std::vector<Checked> results = check(file, trace);
  if (expected.contains("exit")) CHECK(exitStatusOf(results) == expected.at("exit").get<int>());
  for (const Checked& checked : results) {
    checkSummary(checked, expected.at("summary"));
    addMatches(checked, matches);
    addVerdicts(checked, verdicts);
  }
  CHECK(verdicts == expectedLines(expected.at("verdicts")));
  if (expected.contains("matches")) CHECK(matches == expectedLines(expected.at("matches")));
}

TEST_CASE("the reference checker passes the conformance cases") {
  int cases = 0;
  for (const auto& folder : std::filesystem::directory_iterator(TERMOS_SOURCE_DIR "/tests/conformance/cases")) {
    INFO(folder.path().filename().string());
    checkCase(folder);
    ++cases;
  }
  CHECK(cases >= 60);
}

}  // namespace
}  // namespace termos::reference
