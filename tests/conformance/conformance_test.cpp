#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "support/process.h"

namespace termos::testing {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Runs `check` as a subcase for each entry whose name begins so.
void forEach(const std::string& folder, std::string_view prefix, void (*check)(const fs::path&)) {
  std::set<fs::path> paths;
  for (const fs::path& path : fs::directory_iterator(sourcePath("tests/conformance/" + folder))) {
    if (path.filename().string().starts_with(prefix)) paths.insert(path);
  }
  REQUIRE(!paths.empty());
  for (const fs::path& path : paths) {
    SUBCASE(path.filename().c_str()) { check(path); }
  }
}

/// The expected times have been through doubles.
Json inMicroseconds(Json value) {
  if (value.is_number()) return std::llround(value.get<double>() * 1e6);
  if (!value.is_array()) return value;
  for (Json& member : value) member = inMicroseconds(member);
  return value;
}

Words normalised(const Json& lines, const Words& keys) {
  Words result;
  for (const Json& line : lines) {
    Json kept;
    for (const std::string& key : keys) kept[key] = inMicroseconds(line.at(key));
    result.push_back(kept.dump());
  }
  std::ranges::sort(result);
  return result;
}

std::string difference(const Words& left, const Words& right) {
  Words lines;
  std::ranges::set_difference(left, right, std::back_inserter(lines));
  return lines.empty() ? "" : lines.front() + " and " + std::to_string(lines.size() - 1) + " more";
}

void checkLines(const Json& expected, const std::string& printed, const Words& keys) {
  Json lines = Json::array();
  for (const std::string& line : splitLines(printed)) lines.push_back(Json::parse(line));
  const std::string missing = difference(normalised(expected, keys), normalised(lines, keys));
  const std::string unexpected = difference(normalised(lines, keys), normalised(expected, keys));
  CHECK_MESSAGE(missing.empty(), "missing ", missing);
  CHECK_MESSAGE(unexpected.empty(), "unexpected ", unexpected);
}

void checkSummary(const Json& expected, const Json& summary) {
  const std::set<std::string> unconnected = expected.value("unconnected", std::set<std::string>());
  const std::set<std::string> optional = {"matches", "runs", "inconclusive"};
  CHECK(summary.at("events") == expected.at("events"));
  for (const auto& row : expected.at("scenarios").items()) {
    for (const auto& cell : row.value().items()) {
      const Json& got = summary.at("scenarios").at(row.key()).at(cell.key());
      if (got.is_null() && unconnected.contains(row.key()) && optional.contains(cell.key())) continue;
      CHECK_MESSAGE(got == cell.value(), cell.key(), " of ", row.key());
    }
  }
}

int expectedStatus(const Json& verdicts) {
  const auto has = [&](const char* word) {
    return std::ranges::any_of(verdicts, [&](const Json& line) { return line.at("verdict") == word; });
  };
  if (has("fail")) return 1;
  return has("error") ? 3 : 0;
}

void checkCase(const fs::path& folder) {
  const Json expected = Json::parse(readFile(folder / "expected.json"));
  const std::string scenario = folder / "scenario.termos";
  const std::string trace = folder / "trace.jsonl";
  const TemporaryFolder scratch;

  const Finished replay =
      runTermos({"replay", scenario, "--trace", trace, "--verdicts", "-", "--summary", scratch / "summary.json"});
  REQUIRE_MESSAGE(replay.status == expectedStatus(expected.at("verdicts")), replay.err);
  checkSummary(expected.at("summary"), Json::parse(readFile(scratch / "summary.json")));
  checkLines(expected.at("verdicts"), replay.out, {"scenario", "verdict", "reason", "start", "t", "roles"});

  REQUIRE(runTermos({"convert", trace, "-o", scratch / "run.mcap"}).status == 0);
  const Finished again =
      runTermos({"replay", scenario, "--trace", scratch / "run.mcap", "--verdicts", "-", "--threads", "1"});
  CHECK(again.status == replay.status);
  CHECK(again.out == replay.out);

  if (!expected.contains("matches")) return;
  const Finished matches = runTermos({"matches", scenario, "--trace", trace});
  CHECK_MESSAGE(matches.status == 0, matches.err);
  checkLines(expected.at("matches"), matches.out, {"scenario", "roles", "times", "end"});
}

void checkRefusal(const fs::path& file) {
  const Finished lint = runTermos({"lint", file});
  CHECK(lint.status == 2);
  const Words lines = splitLines(readFile(file));
  bool named = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string place = file.string() + ":" + std::to_string(i + 1) + ":";
    named = named || (contains(lines[i], "# here") && contains(lint.err, place));
  }
  CHECK_MESSAGE(named, lint.err);
}

TEST_CASE("the original TERMOS language") { forEach("cases", "core-", checkCase); }

TEST_CASE("the extensions") { forEach("cases", "more-", checkCase); }

TEST_CASE("traces of ns-3's AODV") { forEach("cases", "ns3-", checkCase); }

TEST_CASE("refused scenarios") { forEach("refused", "", checkRefusal); }

}  // namespace
}  // namespace termos::testing
