#include "stream/merge.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "core/error.h"
#include "report/wording.h"
#include "stream/read_ahead.h"
#include "support/files.h"
#include "support/sample_stream.h"

namespace termos::testing {
namespace {

NamedSource ticks(std::string name, const std::vector<double>& seconds, Ending ending = {}) {
  std::vector<Event> events;
  events.reserve(seconds.size());
  for (const double time : seconds) events.push_back({.time = static_cast<Time>(time * kSecond)});
  return {std::move(name), std::make_unique<ListSource>(events, 1, std::move(ending))};
}

Drained merged(NamedSource first, NamedSource second, bool untilFirstEnd = false) {
  std::vector<NamedSource> sources;
  sources.push_back(std::move(first));
  sources.push_back(std::move(second));
  return drain(*mergeByTime(std::move(sources), untilFirstEnd), Symbols());
}

TEST_CASE("merging is a stable sort by time, whatever the batches") {
  for (unsigned seed = 0; seed < 24; ++seed) {
    CAPTURE(seed);
    Symbols symbols;
    std::vector<std::unique_ptr<SampleStream>> streams;
    std::vector<NamedSource> sources;
    std::vector<Event> all;
    for (unsigned i = 0; i < 1 + seed % 4; ++i) {
      streams.push_back(std::make_unique<SampleStream>(symbols, seed * 10 + i, seed < 4 ? 6000 : 200));
      const std::vector<Event>& events = streams.back()->events;
      sources.push_back({"s", std::make_unique<ListSource>(events, (seed + i) % 3 == 0 ? 2500 : 1 + seed)});
      all.insert(all.end(), events.begin(), events.end());
    }
    std::ranges::stable_sort(all, {}, &Event::time);
    const Drained result = drain(*readAhead(mergeByTime(std::move(sources))), symbols);
    CHECK(result.lines == linesOf(all, symbols));
    CHECK(result.keptPromises);
    CHECK(result.promise == all.back().time);
  }
}

TEST_CASE("an early end is marked from the very time of the end") {
  const Drained result = merged(ticks("long", {0, 2.25, 2.5, 9}), ticks("short", {1, 2}));
  REQUIRE(result.earlyEnd);
  CHECK(result.earlyEnd->source == "short");
  CHECK(result.earlyEnd->time == 2 * kSecond);
  CHECK(result.unmarkedUpTo == 2 * kSecond);
  CHECK(result.lines.size() == 6);
  CHECK_CONTAINS(worded(result.ending.warnings.at(0)).text, "source short ended at 2 s");
}

TEST_CASE("sources that end within a second of each other have not ended early") {
  const Drained result = merged(ticks("long", {0, 2.5, 3}), ticks("short", {1, 2}));
  CHECK(!result.earlyEnd);
  CHECK(result.ending.warnings.empty());
  CHECK(result.promise == 3 * kSecond);
}

TEST_CASE("until the first end, the stream ends cleanly with that instant") {
  const Drained result = merged(ticks("long", {0, 2, 2.5, 9}), ticks("short", {1, 2}), true);
  CHECK(result.lines.size() == 4);
  CHECK(result.promise == 2 * kSecond);
  CHECK(!result.earlyEnd);
  CHECK(!result.ending.cutOff);
}

TEST_CASE("time never passes a source that was cut off") {
  const Drained result =
      merged(ticks("whole", {0, 2, 9}), ticks("cut", {1, 3}, {.cutOff = true, .doubts = {remark::FailedFast()}}));
  CHECK(result.lines.size() == 4);
  CHECK(result.promise == 3 * kSecond);
  CHECK(result.ending.cutOff);
  CHECK(result.ending.hasDoubt<remark::FailedFast>());
}

TEST_CASE("a source without events ends nothing") {
  const Drained result = merged(ticks("empty", {}), ticks("full", {1, 5}), true);
  CHECK(result.lines.size() == 2);
  CHECK(!result.ending.cutOff);
}

TEST_CASE("reading ahead passes an error on after the batches before it") {
  struct Failing final : EventSource {
    Time time = 0;
    bool next(Batch& batch) override {
      if (time == 20) throw Error("line 21");
      batch.promise = ++time;
      return true;
    }
  };
  const std::unique_ptr<EventSource> source = readAhead(std::make_unique<Failing>());
  Batch batch;
  const auto readAll = [&] {
    while (source->next(batch)) {
    }
  };
  CHECK_THROWS_WITH_AS(readAll(), "line 21", Error);
  CHECK(batch.promise == 20);
}

}  // namespace
}  // namespace termos::testing
