#include "stream/decoder.h"

#include <doctest/doctest.h>

#include <cmath>
#include <functional>
#include <set>

#include "recording/encoder.h"
#include "support/files.h"
#include "support/sample_stream.h"
#include "wire/verifier.h"

namespace termos::testing {
namespace {

using wire::kNone;
using Kind = wire::EventKind;
using wire::ValueKind;

/// Decodes what `fill` adds, given the nodes "a", "7" and "a" again, and the names "x" and "x" again.
std::string decoded(const std::function<void(wire::Columns&)>& fill, const StreamLimits& limits = {}) {
  wire::Columns columns;
  for (const char* id : {"a", "7", "a"}) columns.addNode(id);
  for (const char* name : {"x", "x"}) columns.addName(name);
  fill(columns);
  flatbuffers::FlatBufferBuilder out;
  out.Finish(columns.finish(out));
  Symbols symbols;
  Batch batch;
  try {
    Decoder(symbols, limits).decode(*wire::GetEvents(out.GetBufferPointer()), out.GetSize(), batch);
  } catch (const BadMessage& error) {
    return error.what();
  }
  return linesOf(batch.events, symbols).at(0);
}

void action(wire::Columns& columns, Time time = 0) {
  columns.addEvent(time, Kind::Action, 0, kNone, 0, ValueKind::Missing);
}

bool isProper(Value value) {
  if (value.kind() == Value::Kind::Set) {
    return std::ranges::all_of(value.asSet(), isProper) &&
           std::ranges::adjacent_find(value.asSet(), std::greater_equal<>()) == value.asSet().end();
  }
  if (value.kind() == Value::Kind::Text) return isUtf8(value.asText());
  return value.kind() == Value::Kind::Real ? std::isfinite(value.asReal()) : !value.isMissing();
}

bool isProper(const Event& event) {
  std::set<NameId> names;
  const auto isNewAndProper = [&](const Field& field) {
    return names.insert(field.name).second && isProper(field.value);
  };
  return std::ranges::all_of(event.fields, isNewAndProper) &&
         (event.node == NodeId::None) == (event.kind == EventKind::Tick) &&
         (event.kind != EventKind::Link || (event.peer != NodeId::None && event.peer != event.node)) &&
         (!changesRow(event.kind) || (isProper(event.id) && event.id.kind() != Value::Kind::Set)) &&
         (event.kind != EventKind::Position || std::isfinite(event.position.x));
}

TEST_CASE("text that spells an integer is that integer, and sets are put in order") {
  const std::string line = decoded([](wire::Columns& columns) {
    const std::size_t set = columns.beginSet();
    for (const char* member : {"b", "9", "b", "2"}) {
      columns.addText(member);
      columns.addMember(set, ValueKind::Text);
    }
    columns.addSlot(0, ValueKind::Set);
    action(columns);
  });
  CHECK_CONTAINS(line, R"("x":[2,9,"b"])");
}

TEST_CASE("what no event may hold is refused") {
  CHECK(decoded([](wire::Columns& columns) { columns.addEvent(0, Kind::Link, 0, 2, 0, ValueKind::Missing); }) ==
        "node a cannot be linked to itself");
  CHECK(decoded([](wire::Columns& columns) {
          columns.addReal(INFINITY);
          columns.addSlot(0, ValueKind::Real);
          action(columns);
        }) == "a number is not finite");
  CHECK_CONTAINS(decoded([](wire::Columns& columns) {
                   for (const std::uint32_t name : {0, 1}) {
                     columns.addInteger(1);
                     columns.addSlot(name, ValueKind::Integer);
                   }
                   action(columns);
                 }),
                 R"(has "x" twice)");
  CHECK(decoded([](wire::Columns& columns) {
          for (const char* half : {"\xC3", "\xA9"}) {
            columns.addText(half);
            columns.addSlot(0, ValueKind::Text);
            action(columns);
          }
        }) == "a text value is not UTF-8");
  CHECK_CONTAINS(decoded([](wire::Columns& columns) { columns.addNode("caf\xE9"); }), "not UTF-8");
}

TEST_CASE("a row has a key that is no set, and is not in the table of links") {
  const auto row = [](Kind kind, std::string_view table, ValueKind key) {
    return decoded([=](wire::Columns& columns) {
      if (key != ValueKind::Missing) columns.addInteger(0);
      columns.addEvent(0, kind, 0, kNone, columns.addName(table), key);
    });
  };
  for (const Kind kind : {Kind::Put, Kind::Erase}) {
    CHECK_CONTAINS(row(kind, "route", ValueKind::Boolean), R"("name":"route","key":false})");
    CHECK_CONTAINS(row(kind, "route", ValueKind::Missing), "key is missing");
    CHECK_CONTAINS(row(kind, "route", ValueKind::Set), "or a set");
    CHECK_CONTAINS(row(kind, "link", ValueKind::Integer), R"(the table "link" is built in)");
  }
  CHECK_CONTAINS(row(static_cast<Kind>(indexOf(EventKind::Update)), "route", ValueKind::Missing), "does not know");
}

TEST_CASE("time going back and an oversized instant are refused") {
  const auto at = [](const std::vector<Time>& times) {
    return [times](wire::Columns& columns) {
      for (const Time time : times) action(columns, time * kSecond);
    };
  };
  CHECK(decoded(at({2, 1})) == "at 1 s: went back in time, from 2 s");
  CHECK_CONTAINS(decoded(at({1, 2, 2, 2}), {.instantEvents = 2}),
                 "at 2 s has more than 2 events (--max-instant-events)");
  CHECK_CONTAINS(decoded(at({1, 1, 2, 2}), {.instantEvents = 2}), R"("event":"action")");
}

TEST_CASE("a message with any byte changed is refused, or gives proper events") {
  Symbols symbols;
  Encoder encoder(symbols);
  const SampleStream sample(symbols, 1, 40);
  for (const Event& event : sample.events) encoder.add(event);
  const std::string whole(encoder.finish());
  std::size_t refused = 0;
  wire::Verifier verifier;
  for (std::size_t place = 0; place < whole.size(); ++place) {
    for (const int bits : {0x01, 0x04, 0xFF}) {
      std::string bytes = whole;
      bytes[place] = static_cast<char>(bytes[place] ^ bits);
      const auto* message = verifier.open<wire::Events>(bytes);
      if (message == nullptr) continue;
      Batch batch;
      try {
        Decoder(symbols, {}).decode(*message, bytes.size(), batch);
        REQUIRE(std::ranges::all_of(batch.events, [](const Event& event) { return isProper(event); }));
        REQUIRE(std::ranges::is_sorted(batch.events, {}, &Event::time));
      } catch (const BadMessage&) {
        ++refused;
      }
    }
  }
  CHECK(refused > whole.size());
}

}  // namespace
}  // namespace termos::testing
