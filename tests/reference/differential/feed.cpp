#include "differential/feed.h"

#include "generator/random.h"
#include "stream/merge.h"

namespace termos::reference {
namespace {

termos::Value exported(const Value& value, Arena& arena) {
  if (value.kind == Value::Kind::Boolean) return termos::Value::boolean(asBoolean(value));
  if (value.kind == Value::Kind::Integer) return termos::Value::integer(value.whole);
  if (value.kind == Value::Kind::Real) return termos::Value::real(value.real);
  if (value.kind == Value::Kind::Text) return termos::Value::text(arena.copy(value.text));
  const std::span<termos::Value> members = arena.allocate<termos::Value>(value.members.size());
  for (std::size_t place = 0; place < members.size(); ++place) members[place] = exported(value.members[place], arena);
  return termos::Value::set(members);
}

termos::Event exported(const Event& event, Symbols& symbols, Arena& arena) {
  static_assert(indexOf(Event::Kind::Erase) == indexOf(EventKind::Erase), "the two list the kinds in the same order");
  termos::Event result{.time = event.time, .kind = static_cast<EventKind>(event.kind)};
  if (event.kind == Event::Kind::Tick) return result;
  result.node = symbols.internNode(termos::Value::text(event.node));
  if (event.peer) result.peer = symbols.internNode(termos::Value::text(*event.peer));
  if (event.kind == Event::Kind::Link || isMessageOrAction(event) || changesRow(event)) {
    result.name = symbols.internName(event.name);
  }
  if (event.key) result.id = exported(*event.key, arena);
  if (event.id) result.id = exported(*event.id, arena);
  if (event.kind == Event::Kind::Position) result.position = {event.position[0], event.position[1], event.position[2]};
  const std::span<Field> fields = arena.allocate<Field>(event.fields.size());
  std::size_t place = 0;
  for (const auto& [name, value] : event.fields) fields[place++] = {symbols.internName(name), exported(value, arena)};
  result.fields = fields;
  return result;
}

/// Each batch has memory of its own, so that a sanitizer sees an engine that keeps a pointer into an old one.
class TraceSource : public EventSource {
 public:
  TraceSource(Trace trace, bool cut, Symbols& symbols) : trace_(std::move(trace)), cut_(cut), symbols_(symbols) {}

  bool next(Batch& batch) override {
    batch.clear();
    if (next_ == trace_.size()) return false;
    const auto arena = std::make_shared<Arena>();
    batch.storage.push_back(arena);
    while (next_ < trace_.size() && !(cut_ && random_.percent(40))) {
      for (promise_ = trace_[next_].time; next_ < trace_.size() && trace_[next_].time == promise_; ++next_) {
        if (cut_ && trace_[next_].kind == Event::Kind::Tick) continue;
        batch.events.push_back(exported(trace_[next_], symbols_, *arena));
      }
    }
    if (next_ > 0 && next_ < trace_.size()) {
      const Time latest = trace_[next_].time - 1;
      promise_ = random_.oneOf({promise_, promise_ + (latest - promise_ + 1) / 2, latest});
    }
    batch.promise = promise_;
    return true;
  }

 private:
  Trace trace_;
  bool cut_;
  Symbols& symbols_;
  Random random_{trace_.size()};
  std::size_t next_ = 0;
  Time promise_ = kBeforeAll;
};

/// Within an instant the merge orders by source, so each gets a stretch of it.
std::vector<Trace> deal(const Trace& trace) {
  std::vector<Trace> hands(3);
  Random random(trace.size());
  std::size_t hand = 0;
  for (std::size_t place = 0; place < trace.size(); ++place) {
    if (place > 0 && trace[place].time != trace[place - 1].time) hand = 0;
    while (hand + 1 < hands.size() && random.percent(35)) ++hand;
    hands[hand].push_back(trace[place]);
  }
  return hands;
}

}  // namespace

std::unique_ptr<EventSource> makeSource(const Trace& trace, Feed feed, Symbols& symbols) {
  if (feed != Feed::Sources) return std::make_unique<TraceSource>(trace, feed == Feed::SmallBatches, symbols);
  std::vector<NamedSource> sources;
  for (const Trace& hand : deal(trace)) {
    sources.push_back({std::to_string(sources.size()), std::make_unique<TraceSource>(hand, true, symbols)});
  }
  return mergeByTime(std::move(sources));
}

}  // namespace termos::reference
