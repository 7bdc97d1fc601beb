#pragma once

// Event streams for the tests of merging, the wire and recordings.

#include <array>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "core/arena.h"
#include "core/ending.h"
#include "core/symbols.h"
#include "io/json.h"

namespace termos::testing {

using Lines = std::vector<std::string>;

inline Lines linesOf(std::span<const Event> events, const Symbols& symbols) {
  Lines lines(events.size());
  for (std::size_t i = 0; i < events.size(); ++i) appendJsonEvent(lines[i], events[i], symbols);
  return lines;
}

/// All that a source gave.
struct Drained {
  Lines lines;
  Time promise = kBeforeAll;
  std::optional<EarlyEnd> earlyEnd;
  Time unmarkedUpTo = kBeforeAll;  ///< The promise before the batch with the early end.
  Ending ending;
  bool keptPromises = true;  ///< No event at or before an earlier promise, or after its own batch's.

  void add(const Batch& batch, const Symbols& symbols) {
    for (std::string& line : linesOf(batch.events, symbols)) lines.push_back(std::move(line));
    keptPromises =
        keptPromises && batch.promise >= promise &&
        (batch.events.empty() || (batch.events.front().time > promise && batch.events.back().time <= batch.promise));
    if (batch.earlyEnd) {
      earlyEnd = batch.earlyEnd;
      unmarkedUpTo = promise;
    }
    promise = batch.promise;
  }
};

inline Drained drain(EventSource& source, const Symbols& symbols) {
  Drained drained;
  for (Batch batch; source.next(batch);) drained.add(batch, symbols);
  drained.ending = source.ending();
  return drained;
}

/// Events of every kind, with values of every kind, and many equal times. They live as long as this does.
class SampleStream {
 public:
  SampleStream(Symbols& symbols, unsigned seed, std::size_t count, Time start = 0) : symbols_(symbols), random_(seed) {
    for (Time time = start; events.size() < count; time += below(4) == 0 ? 1 + below(3) * kSecond / 1000 : 0) {
      events.push_back(event(time));
    }
  }

  std::vector<Event> events;

 private:
  std::int64_t below(std::uint32_t bound) { return static_cast<std::int64_t>(random_() % bound); }
  NodeId node(std::int64_t number) {
    const std::string text = "vélo " + std::to_string(number);
    return symbols_.internNode(number % 2 == 0 ? Value::integer(number - 2) : Value::text(text));
  }
  NameId name(std::int64_t number) { return symbols_.internName("n" + std::to_string(number)); }

  Value value(std::uint32_t kinds = 5) {
    constexpr std::array<std::string_view, 4> kTexts = {"", "007", "naïve \"✓\"", "a"};
    const std::int64_t kind = below(kinds);
    if (kind == 0) return Value::boolean(below(2) == 0);
    if (kind == 1) return Value::integer(below(2) == 0 ? below(9) : INT64_MIN + below(9));
    if (kind == 2) return Value::real(static_cast<double>(below(100)) / 7);
    if (kind == 3) return Value::text(kTexts[below(4)]);
    const std::span<Value> members = arena_.allocate<Value>(below(4));
    for (Value& member : members) member = value(4);
    return Value::set(members);
  }

  Event event(Time time) {
    Event event{.time = time, .kind = static_cast<EventKind>(below(11))};
    if (event.kind == EventKind::Tick) return event;
    const std::int64_t number = below(8);
    event.node = node(number);
    const bool link = event.kind == EventKind::Link || event.kind == EventKind::Unlink;
    const bool message = event.kind == EventKind::Send || event.kind == EventKind::Receive;
    if (link || (message && below(2) == 0)) event.peer = node((number + 1 + below(7)) % 8);
    if (isStepEvent(event.kind) || event.kind == EventKind::Link || changesRow(event.kind)) event.name = name(below(3));
    if (message && below(2) == 0) event.id = value();
    if (changesRow(event.kind)) event.id = value(4);
    if (event.kind == EventKind::Position) event.position = {static_cast<double>(below(100)) / 3, -1e300, 0};
    if (!isStepEvent(event.kind) && event.kind > EventKind::Node && event.kind != EventKind::Put) return event;
    const std::span<Field> fields = arena_.allocate<Field>(below(4));
    std::int64_t next = below(2);
    for (Field& field : fields) field = {name(next++), value()};
    event.fields = fields;
    return event;
  }

  Symbols& symbols_;
  std::mt19937 random_;
  Arena arena_;
};

/// Gives events in batches of whole instants, each of at least `size` events.
class ListSource final : public EventSource {
 public:
  ListSource(std::vector<Event> events, std::size_t size, Ending ending = {})
      : events_(std::move(events)), size_(size), ending_(std::move(ending)) {}

  bool next(Batch& batch) override {
    batch.clear();
    while (next_ < events_.size() && (batch.events.size() < size_ || events_[next_].time == batch.promise)) {
      batch.events.push_back(events_[next_++]);
      batch.promise = batch.events.back().time;
    }
    return !batch.events.empty();
  }
  Ending ending() const override { return ending_; }

 private:
  std::vector<Event> events_;
  std::size_t size_;
  Ending ending_;
  std::size_t next_ = 0;
};

}  // namespace termos::testing
