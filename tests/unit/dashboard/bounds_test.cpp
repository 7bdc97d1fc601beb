#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "dashboard/event_search.h"
#include "dashboard/excerpt.h"
#include "dashboard/shelf.h"
#include "dashboard/stretches.h"
#include "history/past.h"
#include "support/files.h"

namespace termos {
namespace {

/// Each second node 0 moves a metre and does "beep".
void addSeconds(Past& past, Symbols& symbols, int first, int last) {
  const NodeId node = symbols.internNode(Value::integer(0));
  for (int second = first; second <= last; ++second) {
    Batch batch{.events = {{.time = second * kSecond, .kind = EventKind::Position, .node = node},
                           {second * kSecond, EventKind::Action, node, NodeId::None, symbols.internName("beep")}}};
    batch.events.front().position = {static_cast<double>(second), 0, 0};
    past.add(batch);
  }
}

Verdict failAt(Time start, Time end) {
  return {0, Outcome::Fail, Reason::Deadline, start, end, {NodeId{0}}, Witness{.windows = {{"", 0}}}};
}

TEST_CASE("a verdict whose events are forgotten says so, and spoils no other") {
  Symbols symbols;
  Past past(64'000, {});
  addSeconds(past, symbols, 0, 9999);
  const Verdict old = failAt(5 * kSecond, 6 * kSecond);
  const Verdict recent = failAt(9990 * kSecond, 9992 * kSecond);
  const std::vector<Excerpt> excerpts =
      gatherExcerpts(std::array{&old, &recent}, std::array{Scenario()}, past, symbols);
  CHECK_CONTAINS(excerpts[0].trouble, "no longer kept");
  CHECK(excerpts[1].trouble.empty());
  CHECK(excerpts[1].rows.size() == 13);
}

TEST_CASE("a long sub-trace keeps its end and counts the rest") {
  Symbols symbols;
  Past past(1 << 24, {});
  addSeconds(past, symbols, 0, 999);
  const Verdict verdict = failAt(0, 999 * kSecond);
  const Excerpt excerpt = gatherExcerpts(std::array{&verdict}, std::array{Scenario()}, past, symbols).front();
  CHECK(excerpt.rows.size() == 300);
  CHECK(excerpt.leftOut == 700);
  CHECK(excerpt.rows.front().gap == 700);
  CHECK(excerpt.rows.back().time == 999 * kSecond);
}

TEST_CASE("a search gives the events around its time, counts the rest, and says what is forgotten") {
  Symbols symbols;
  Past past(64'000, {});
  addSeconds(past, symbols, 0, 9999);
  EventQuery query{{.words = {"beep"}}, 9900 * kSecond, 9990 * kSecond, 9950 * kSecond, 2, 1};
  const auto found = nlohmann::json::parse(eventsJson(query, past, symbols));
  std::vector<std::string> times;
  for (const auto& event : found["events"]) times.push_back(event["t"]);
  CHECK(times == std::vector<std::string>{"9949", "9950", "9951"});
  CHECK(found["earlier"] == 49);
  CHECK(found["later"] == 39);
  CHECK(found["lack"] == "");

  query.from = 0;
  CHECK_CONTAINS(eventsJson(query, past, symbols), "are no longer kept");
  query.to = kSecond;
  CHECK_THROWS(eventsJson(query, past, symbols));
}

TEST_CASE("a report's stretches lead up to its verdicts, the first with the most room") {
  Symbols symbols;
  Past past(1 << 24, {});
  addSeconds(past, symbols, 0, 999);
  const auto around = [&](const std::vector<Time>& times, std::size_t mostEvents) {
    std::vector<std::pair<Time, Time>> seconds;
    for (const Stretch stretch : stretchesAround(times, 999 * kSecond, mostEvents, past)) {
      seconds.emplace_back(stretch.after / kSecond, stretch.to / kSecond);
    }
    return seconds;
  };
  using Seconds = std::vector<std::pair<Time, Time>>;
  CHECK(around({500 * kSecond, 499 * kSecond, 100 * kSecond}, 1000) == Seconds{{70, 101}, {470, 501}});
  CHECK(around({500 * kSecond, 510 * kSecond}, 1000) == Seconds{{470, 511}});
  // Each second has two events, and the opening state one.
  CHECK(around({500 * kSecond, 100 * kSecond, 999 * kSecond}, 80) == Seconds{{91, 101}, {483, 501}, {990, 999}});
  CHECK(around({500 * kSecond}, 2).empty());
}

TEST_CASE("a flood of fails keeps the first and the latest, and takes no other scenario's room") {
  for (const std::size_t budget : {std::size_t{2'000'000}, std::size_t{200'000}}) {
    Shelf shelf(2, budget);
    Verdict verdict = failAt(0, 0);
    for (verdict.time = 1; verdict.time <= 20'000; ++verdict.time) {
      verdict.scenario = verdict.time == 7000 ? 1 : 0;
      shelf.add(verdict, {});
    }
    CHECK(shelf.size() <= budget / 2 / sizeof(KeptVerdict));
    for (const Time time : {1, 7000, 20'000}) CHECK(shelf.find(time)->verdict.time == time);
    CHECK(shelf.find(9000) == nullptr);
    CHECK(shelf.after(19'998).size() == 2);
  }
}

TEST_CASE("every fail is kept while there is room") {
  Shelf shelf(1, 32 << 20);
  for (Time time = 1; time <= 20'000; ++time) shelf.add(failAt(0, time), {});
  CHECK(shelf.size() == 20'000);
}

}  // namespace
}  // namespace termos
