#include <doctest/doctest.h>

#include "dashboard/excerpt.h"
#include "dashboard/shelf.h"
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
  CHECK(excerpt.rows.back().time == 999 * kSecond);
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
