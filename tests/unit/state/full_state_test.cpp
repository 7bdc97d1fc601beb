#include "state/full_state.h"

#include <doctest/doctest.h>

#include "support/sample_stream.h"

namespace termos {

TEST_CASE("a snapshot has every attribute's last value, the links that are left, and the nodes that have left") {
  Symbols symbols;
  const auto id = [&](std::string_view text) { return symbols.internNode(Value::text(text)); };
  const NameId radio = symbols.internName("radio");
  const std::vector<Field> first = {{symbols.internName("kind"), Value::text("car")},
                                    {symbols.internName("speed"), Value::integer(7)}};
  const std::vector<Field> second = {{symbols.internName("speed"), Value::real(7.5)}};
  const std::vector<Event> events = {
      {.time = 1, .kind = EventKind::Position, .node = id("a"), .fields = first, .position = {1, 2, 3}},
      {.time = 1, .kind = EventKind::Position, .node = id("b"), .fields = first, .position = {}},
      {1, EventKind::Link, id("a"), id("b"), radio},
      {1, EventKind::Link, id("c"), id("a"), radio},
      {1, EventKind::Link, id("c"), id("d"), radio},
      {.time = 2, .kind = EventKind::Node, .node = id("a"), .fields = second},
      {2, EventKind::Leave, id("b")},
      {2, EventKind::Leave, id("d")},
      {3, EventKind::Node, id("b")},
      {3, EventKind::Action, id("d"), NodeId::None, radio}};
  FullState state;
  state.apply(events);
  CHECK(testing::linesOf(state.snapshot(kSecond).events, symbols) ==
        testing::Lines{R"({"t":1,"event":"position","node":"a","x":1,"y":2,"z":3,"attrs":{"kind":"car","speed":7.5}})",
                       R"({"t":1,"event":"node","node":"b"})", R"({"t":1,"event":"node","node":"c"})",
                       R"({"t":1,"event":"node","node":"d"})", R"({"t":1,"event":"leave","node":"d"})",
                       R"({"t":1,"event":"link","node":"a","peer":"c","label":"radio"})"});
  CHECK(state.size() == 5);
}

TEST_CASE("a snapshot has the rows that are left, each as it was last put") {
  Symbols symbols;
  const std::vector<Field> first = {{symbols.internName("next"), Value::text("b")}};
  const std::vector<Field> second = {{symbols.internName("metric"), Value::integer(2)}};
  const auto row = [&](Time time, EventKind kind, std::string_view node, std::string_view key,
                       std::span<const Field> fields = {}) {
    return Event{.time = time,
                 .kind = kind,
                 .node = symbols.internNode(Value::text(node)),
                 .name = symbols.internName("route"),
                 .fields = fields,
                 .id = Value::text(key)};
  };
  const std::vector<Event> events = {row(1, EventKind::Put, "a", "kept", first),
                                     row(1, EventKind::Put, "a", "erased", first),
                                     row(1, EventKind::Put, "b", "dropped", first),
                                     row(2, EventKind::Put, "a", "kept", second),
                                     row(2, EventKind::Erase, "a", "erased"),
                                     row(2, EventKind::Erase, "stranger", "kept"),
                                     {2, EventKind::Leave, symbols.internNode(Value::text("b"))}};
  FullState state;
  state.apply(events);
  CHECK(testing::linesOf(state.snapshot(0).events, symbols) ==
        testing::Lines{R"({"t":0,"event":"node","node":"a"})", R"({"t":0,"event":"node","node":"b"})",
                       R"({"t":0,"event":"leave","node":"b"})",
                       R"({"t":0,"event":"put","node":"a","name":"route","key":"kept","fields":{"metric":2}})"});
  CHECK(state.size() == 3);
}

TEST_CASE("a state built from a snapshot goes on as the original does") {
  Symbols symbols;
  const testing::SampleStream sample(symbols, 1, 3000);
  testing::ListSource source(sample.events, 10);
  FullState whole;
  for (Batch batch; source.next(batch);) {
    FullState resumed;
    resumed.apply(whole.snapshot(batch.events.front().time - 1).events);
    whole.apply(batch.events);
    resumed.apply(batch.events);
    REQUIRE(testing::linesOf(resumed.snapshot(0).events, symbols) ==
            testing::linesOf(whole.snapshot(0).events, symbols));
    REQUIRE(resumed.size() == whole.size());
  }
}

}  // namespace termos
