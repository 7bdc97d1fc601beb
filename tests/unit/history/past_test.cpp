#include "history/past.h"

#include <doctest/doctest.h>

#include <atomic>
#include <thread>

#include "core/error.h"
#include "support/sample_stream.h"

namespace termos {
namespace {

using testing::ListSource;

/// Each second node 0 moves a metre and does "beep".
std::vector<Event> walk(Symbols& symbols, int first, int last) {
  const NodeId node = symbols.internNode(Value::integer(0));
  std::vector<Event> events;
  for (int second = first; second <= last; ++second) {
    events.push_back({.time = second * kSecond, .kind = EventKind::Position, .node = node});
    events.back().position = {static_cast<double>(second), 0, 0};
    events.push_back({second * kSecond, EventKind::Action, node, NodeId::None, symbols.internName("beep")});
  }
  return events;
}

double metresWalked(const Cursor& cursor) { return cursor.state().nodes().position(Node{0}).x; }

/// The walk as a file that can be opened again, of which the past keeps only the end in memory.
struct WalkOnFile {
  WalkOnFile() {
    for (int second = 0; second <= 9999; ++second) past.add({walk(symbols, second, second)});
  }
  Rerun reopen() {
    ++openings;
    Rerun rerun{.symbols = std::make_unique<Symbols>(), .seeks = seeks};
    rerun.source = std::make_unique<ListSource>(walk(*rerun.symbols, 0, lastOnFile), 50);
    return rerun;
  }
  double visit(int second) {
    double metres = -1;
    past.visit(second * kSecond, [&](Cursor& cursor) { metres = metresWalked(cursor); });
    return metres;
  }

  Symbols symbols;
  int lastOnFile = 9999;
  bool seeks = false;
  int openings = 0;
  Past past{64'000, [this](Time) { return reopen(); }};
};

TEST_CASE("a cursor gives whole instants up to a limit, and knows the state where it stands") {
  Symbols symbols;
  Cursor cursor({.source = std::make_unique<ListSource>(walk(symbols, 0, 9), 5)}, 2 * kSecond);
  CHECK(metresWalked(cursor) == 2);
  CHECK(cursor.nextInstant(3 * kSecond - 1).empty());
  CHECK(cursor.time() == 3 * kSecond - 1);
  CHECK(cursor.nextInstant(8 * kSecond).size() == 2);
  CHECK(cursor.time() == 3 * kSecond);
  CHECK(metresWalked(cursor) == 3);

  cursor.advanceTo(9 * kSecond);
  CHECK(!cursor.fellShort());
  cursor.advanceTo(9 * kSecond + 1);
  CHECK(cursor.fellShort());
  CHECK(metresWalked(cursor) == 9);
}

TEST_CASE("recent events are given back as they came, after their batch is gone") {
  Symbols symbols;
  RecentEvents recent(1 << 20);
  testing::Lines lines;
  {
    const testing::SampleStream sample(symbols, 1, 5000);
    lines = testing::linesOf(sample.events, symbols);
    recent.add({sample.events});
  }
  const testing::SampleStream overwriting(symbols, 2, 5000);
  REQUIRE(recent.horizon() == kBeforeAll);
  const testing::Drained back = testing::drain(*recent.rerun(kBeforeAll).value_or(Rerun()).source, symbols);
  CHECK(back.lines == lines);
  CHECK(back.keptPromises);
}

TEST_CASE("a cursor that starts from a snapshot has the state of one that read everything") {
  Symbols symbols;
  const testing::SampleStream sample(symbols, 3, 6000);
  Past past(200'000, {});
  ListSource source(sample.events, 30);
  for (Batch batch; source.next(batch);) past.add(batch);
  REQUIRE(past.horizon() > sample.events[1000].time);
  REQUIRE(past.horizon() < sample.events[5000].time);
  const auto linesAt = [&](const Cursor& cursor) {
    return testing::linesOf(cursor.state().snapshot(0).events, symbols);
  };
  Cursor fromStart({.source = std::make_unique<ListSource>(sample.events, 30)}, kBeforeAll);
  for (std::size_t index = 5000; index < 6000; index += 37) {
    fromStart.advanceTo(sample.events[index].time);
    CHECK(linesAt(past.cursorAt(fromStart.time())) == linesAt(fromStart));
  }
}

TEST_CASE("the past forgets what is beyond its budget, and says so") {
  constexpr std::size_t kBudget = 64'000;
  Symbols symbols;
  Past past(kBudget, {});
  const auto addSeconds = [&](int first, int last) {
    for (int second = first; second <= last; ++second) past.add({walk(symbols, second, second)});
  };
  addSeconds(0, 99);
  Cursor overtaken = past.cursorAt(0);
  addSeconds(100, 9999);

  const auto keptSeconds = static_cast<std::size_t>(9999 - past.horizon() / kSecond);
  CHECK(keptSeconds * 2 * sizeof(Event) <= kBudget);
  CHECK(keptSeconds * 2 * sizeof(Event) > kBudget / 2);
  for (const Time time : {past.horizon(), 9900 * kSecond + 1, 9999 * kSecond}) {
    CHECK(metresWalked(past.cursorAt(time)) == time / kSecond);
  }
  CHECK_THROWS_AS(past.cursorAt(past.horizon() - 1), Error);
  CHECK_THROWS_AS(overtaken.advanceTo(50 * kSecond), Error);
}

TEST_CASE("the past can be read while it grows and forgets") {
  Symbols symbols;
  const std::vector<Event> events = walk(symbols, 0, 20'000);
  Past past(64'000, {});
  past.add({{events.begin(), events.begin() + 2}});
  std::atomic<int> latest = 0;
  std::thread adder([&] {
    for (auto event = events.begin() + 2; event != events.end(); event += 2, ++latest) past.add({{event, event + 2}});
  });
  for (int second = 0; second < 20'000;) {
    second = latest;
    try {
      const double metres = metresWalked(past.cursorAt(second * kSecond));
      CHECK(metres == second);
    } catch (const Error&) {
      CHECK(past.horizon() > kBeforeAll);
      CHECK(second < 20'000);
    }
  }
  adder.join();
}

TEST_CASE_FIXTURE(WalkOnFile, "what memory has forgotten is read from the file, once while time goes forwards") {
  CHECK(past.horizon() == kBeforeAll);
  CHECK(visit(9990) == 9990);
  CHECK(openings == 0);
  for (const int second : {5, 6, 6, 4000}) CHECK(visit(second) == second);
  CHECK(openings == 1);
  CHECK(visit(3999) == 3999);
  CHECK(openings == 2);
}

TEST_CASE_FIXTURE(WalkOnFile, "a file that seeks is opened again for a long jump") {
  seeks = true;
  for (const int second : {5, 20}) CHECK(visit(second) == second);
  CHECK(openings == 1);
  CHECK(visit(4000) == 4000);
  CHECK(openings == 2);
}

TEST_CASE_FIXTURE(WalkOnFile, "a file that ends too early is an error until it has grown") {
  lastOnFile = 100;
  CHECK(visit(50) == 50);
  CHECK_THROWS_WITH_AS(visit(200), "the file does not reach t=200", Error);
  lastOnFile = 300;
  CHECK(visit(200) == 200);
}

}  // namespace
}  // namespace termos
