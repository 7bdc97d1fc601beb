// The search by itself, with functions in place of a simulator.

#include "shrink/search.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "churn.h"
#include "shrink/edits.h"
#include "support/files.h"

namespace termos::shrink {
namespace {

using testing::linkLine;
using Oracle = std::function<std::optional<Time>(const Candidate&)>;

Original originalOf(const std::string& text) {
  const testing::TemporaryFolder folder;
  return readEvents(folder.write("input.jsonl", text));
}

struct Searched {
  Candidate result;
  std::size_t rounds = 0;
};

Searched searched(const Original& original, const Oracle& oracle, std::size_t width = 1) {
  const Candidate whole(original);
  const std::optional<Time> failure = oracle(whole);
  REQUIRE(failure);
  std::size_t rounds = 0;
  std::set<std::string> seen;
  const auto judge = [&](const std::vector<Candidate>& candidates, std::string_view) {
    ++rounds;
    CHECK(candidates.size() <= width);
    std::vector<std::optional<Time>> failures;
    for (const Candidate& candidate : candidates) {
      CHECK(std::ranges::is_sorted(candidate.events, {}, &Candidate::Kept::time));
      CHECK(candidate.events.back().time <= candidate.end);
      if (!failures.emplace_back(oracle(candidate))) CHECK_MESSAGE(seen.insert(candidate.text()).second, "tried twice");
    }
    return failures;
  };
  Candidate result = search({whole, failure.value_or(0)}, {.grain = kSecond,
                                                           .width = width,
                                                           .judge = judge,
                                                           .improved = [](const Candidate&, std::string_view) {},
                                                           .stopped = [] { return false; }});
  return {std::move(result), rounds};
}

/// Fails when a triangle that has stood since an earlier instant loses a side.
std::optional<Time> brokenTriangle(const Candidate& candidate) {
  std::map<std::set<std::string>, Time> since;
  for (const Candidate::Kept& event : candidate.events) {
    const Line& line = candidate.line(event);
    const auto stood = [&](const std::string& a, const std::string& b) {
      return since.contains({a, b}) && since[{a, b}] < event.time;
    };
    if (line.kind == EventKind::Link) since.emplace(std::set{line.node, line.peer}, event.time);
    if (line.kind != EventKind::Unlink) continue;
    for (const std::string& third : candidate.nodes()) {
      if (stood(line.node, line.peer) && stood(line.node, third) && stood(line.peer, third)) return event.time;
    }
    since.erase({line.node, line.peer});
  }
  return std::nullopt;
}

TEST_CASE("random churn shrinks to the least input that fails, however many candidates are judged at once") {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    const Original original = originalOf(testing::randomChurn(seed));
    for (const std::size_t width : {1U, 6U}) {
      CAPTURE(seed);
      const Candidate result = searched(original, brokenTriangle, width).result;
      CHECK(describe(result) == "3 nodes, 4 events (1 after the start), 1 s");
      CHECK(brokenTriangle(result));
    }
  }
}

TEST_CASE("edits that each keep the failure are made together") {
  std::string text;
  for (int i = 0; i < 64; ++i) text += R"({"t":0,"event":"action","node":"a","name":"x)" + std::to_string(i) + "\"}\n";
  const Original original = originalOf(text);
  const Oracle everySecond = [](const Candidate& candidate) {
    const auto kept = std::ranges::count_if(candidate.events, [](const auto& event) { return event.number % 2 == 0; });
    return kept == 32 ? std::optional<Time>(0) : std::nullopt;
  };
  const Searched wide = searched(original, everySecond, 128);
  CHECK(wide.result.events.size() == 32);
  CHECK(wide.rounds < 10);  // One edit in each round would take 32.
}

TEST_CASE("a pause that the failure needs is kept, and the others go") {
  const Original original = originalOf(linkLine("3.7", "link", 1, 2) + linkLine("50.123", "link", 2, 3) +
                                       linkLine("90.9", "unlink", 1, 2) + R"({"t":200,"event":"tick"})");
  const Oracle slow = [](const Candidate& candidate) -> std::optional<Time> {
    if (candidate.events.size() < 3 || candidate.events[2].time - candidate.events[1].time < 20 * kSecond) return {};
    return candidate.events[2].time;
  };
  CHECK(searched(original, slow).result.text() == linkLine("0", "link", 1, 2) + linkLine("0", "link", 2, 3) +
                                                      linkLine("20", "unlink", 1, 2) + R"({"t":20,"event":"tick"})" +
                                                      "\n");
}

TEST_CASE("a line keeps all but its time as it was written") {
  const std::string middle = R"(,"t": 12.500 ,"event":"link","node":"é","peer":7,"mine":{"t":[1,2.0]}})";
  const Original original = originalOf("\xEF\xBB\xBF{\"x\":\"t\"" + middle + "\r\n\r\n");
  Candidate candidate(original);
  CHECK(candidate.nodes() == std::set<std::string>{"7", "é"});
  roundTimes(kSecond).back()(candidate);
  CHECK(candidate.text() ==
        R"({"x":"t","t": 12 ,"event":"link","node":"é","peer":7,"mine":{"t":[1,2.0]}})" + std::string("\n"));
}

TEST_CASE("a lone carriage return ends a line, as it does in any trace") {
  std::string text = linkLine("0", "link", 1, 2) + linkLine("1", "link", 2, 3);
  std::ranges::replace(text, '\n', '\r');
  CHECK(originalOf(text).lines.size() == 2);
}

TEST_CASE("an unlink goes with its link, unless it never had one") {
  const std::string cut = linkLine("2", "unlink", 3, 4);
  const Original original = originalOf(linkLine("0", "link", 1, 2) + linkLine("1", "unlink", 2, 1) + cut);
  std::set<std::string> texts;
  for (const Edit& edit : removeEvents(Candidate(original))) {
    Candidate candidate(original);
    edit(candidate);
    if (candidate.events.front().number > 0) texts.insert(candidate.text());
  }
  CHECK(texts == std::set{cut});
}

TEST_CASE("a later start keeps each node's last position, and the lines that gave its attributes") {
  const Original original = originalOf(R"({"t":0,"event":"position","node":"a","x":0,"y":0,"attrs":{"type":"car"}}
{"t":1,"event":"position","node":"a","x":1,"y":0}
{"t":2,"event":"position","node":"a","x":2,"y":0}
)");
  Candidate candidate(original);
  startLater(candidate).front()(candidate);
  CHECK(candidate.text() == R"({"t":0,"event":"position","node":"a","x":0,"y":0,"attrs":{"type":"car"}}
{"t":0,"event":"position","node":"a","x":2,"y":0}
{"t":1,"event":"tick"}
)");
}

}  // namespace
}  // namespace termos::shrink
