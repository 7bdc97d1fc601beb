#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "io/text.h"
#include "traces/json_event.h"
#include "traces/json_line.h"
#include "traces/json_lines.h"
#include "traces/line_source.h"

namespace termos {
namespace {

using Entry = JsonLine::Entry;

[[noreturn]] void refuse(std::string_view key, std::string_view text, std::string_view wanted) {
  if (text.empty()) throw Error(fmt::format("\"{}\" is missing; it must be {}", key, wanted));
  if (text == "[") text = "a list";
  if (text == "{") text = "an object";
  throw Error(fmt::format("\"{}\" must be {}, not {}", key, wanted, shortened(text, 40)));
}

/// A number's digits, whether or not it is written in quotes.
std::string_view digitsOf(const Entry& entry) {
  return entry.text.starts_with('"') ? entry.text.substr(1, entry.text.size() - 2) : entry.text;
}

EventKind kindOf(const Entry& entry) {
  if (entry.value.kind() == Value::Kind::Text) {
#pragma GCC unroll 16
    for (std::size_t i = 0; i <= indexOf(EventKind::Erase); ++i) {
      if (entry.value.asText() == spelling(static_cast<EventKind>(i))) return static_cast<EventKind>(i);
    }
  }
  refuse("event", entry.text, "position, node, leave, link, unlink, send, receive, action, tick, put or erase");
}

double coordinateOf(std::string_view key, const Entry& entry) {
  if (entry.value.isNumber()) return entry.value.asReal();
  const std::string_view digits = digitsOf(entry);
  double metres = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), metres);
  if (error != std::errc() || end != digits.end() || !std::isfinite(metres)) refuse(key, entry.text, "a number");
  return metres;
}

class JsonEventReader {
 public:
  explicit JsonEventReader(Symbols& symbols) : symbols_(symbols) {}

  Event read(std::string_view text, Arena& arena) {
    arena_ = &arena;
    const JsonLine& line = parser_.parse(text);
    const JsonLine::Entries& entries = line.entries;
    Event event{.time = timeOf(entries.t), .kind = kindOf(entries.event)};
    if (event.kind != EventKind::Tick) event.node = nodeOf("node", entries.node);
    switch (event.kind) {
      case EventKind::Position:
        event.position = {coordinateOf("x", entries.x), coordinateOf("y", entries.y),
                          entries.z.text.empty() ? 0 : coordinateOf("z", entries.z)};
        [[fallthrough]];
      case EventKind::Node:
        event.fields = fieldsOf("attrs", line.attrs);
        break;
      case EventKind::Link:
        event.name = entries.label.text.empty() ? symbols_.internName("link") : nameOf("label", entries.label);
        [[fallthrough]];
      case EventKind::Unlink:
        event.peer = nodeOf("peer", entries.peer);
        if (event.peer == event.node) refuse("peer", entries.peer.text, "another node than \"node\"");
        break;
      case EventKind::Send:
      case EventKind::Receive:
      case EventKind::Action:
        readMessage(line, event);
        break;
      case EventKind::Put:
        event.fields = fieldsOf("fields", line.fields);
        [[fallthrough]];
      case EventKind::Erase:
        readRow(entries, event);
        break;
      case EventKind::Leave:
      case EventKind::Tick:
      case EventKind::Update:
      case EventKind::RowUpdate:
        break;
    }
    return event;
  }

 private:
  Arena& arena() { return *arena_; }

  void readMessage(const JsonLine& line, Event& event) {
    const JsonLine::Entries& entries = line.entries;
    event.name = nameOf("name", entries.name);
    if (!entries.peer.text.empty()) event.peer = nodeOf("peer", entries.peer);
    // Were it taken as missing, it would pair with every other message that has none.
    if (entries.id.value.isMissing() && !entries.id.text.empty()) refuse("id", entries.id.text, "text or a number");
    event.id = entries.id.value.copyTo(arena());
    event.fields = fieldsOf("fields", line.fields);
  }

  void readRow(const JsonLine::Entries& entries, Event& event) {
    event.name = nameOf("name", entries.name);
    if (entries.name.value == Value::text(kLinkTable)) {
      throw Error("the table \"link\" is built in, and only link and unlink events change it");
    }
    const Value key = entries.key.value;
    if (key.isMissing() || key.kind() == Value::Kind::Set) {
      refuse("key", entries.key.text, "text, a number, true or false");
    }
    event.id = key.copyTo(arena());
  }

  Time timeOf(const Entry& entry) {
    if (entry.text == timeText_ && !entry.text.empty()) return time_;
    const std::optional<Time> time = parseTime(digitsOf(entry));
    if (!time) refuse("t", entry.text, "a time in seconds, within 9,223,372,036 of 0");
    timeText_ = entry.text;
    return time_ = *time;
  }

  NodeId nodeOf(std::string_view key, const Entry& entry) {
    const Value id = entry.value;
    if (id.kind() == Value::Kind::Integer || id.kind() == Value::Kind::Text) return symbols_.internNode(id);
    // Data frames write 7.0 in a column of integers that has gaps.
    if (id.kind() == Value::Kind::Real && std::abs(id.asReal()) < 0x1p53 && id.asReal() == std::trunc(id.asReal())) {
      return symbols_.internNode(Value::integer(static_cast<std::int64_t>(id.asReal())));
    }
    refuse(key, entry.text, "a node's id, which is text or an integer");
  }

  NameId nameOf(std::string_view key, const Entry& entry) {
    if (entry.value.kind() == Value::Kind::Text) return symbols_.internName(entry.value.asText());
    if (entry.value.kind() == Value::Kind::Integer) return symbols_.internName(formatValue(entry.value));
    refuse(key, entry.text, "text");
  }

  /// Of a name that comes twice the last counts, as in most readers of JSON.
  std::span<const Field> fieldsOf(std::string_view key, const JsonLine::Object& object) {
    if (!object.other.empty()) refuse(key, object.other, "an object");
    if (object.members.empty()) return {};
    const std::span<Field> fields = arena().allocate<Field>(object.members.size());
    std::size_t first = fields.size();
    ++objects_;
    for (auto member = object.members.rbegin(); member != object.members.rend(); ++member) {
      const NameId name = symbols_.internName(member->name);
      if (indexOf(name) >= lastObjectWith_.size()) lastObjectWith_.resize(indexOf(name) + 1);
      if (std::exchange(lastObjectWith_[indexOf(name)], objects_) == objects_ || member->value.isMissing()) continue;
      fields[--first] = {name, member->value.copyTo(arena())};
    }
    return fields.subspan(first);
  }

  Symbols& symbols_;
  Arena* arena_ = nullptr;
  JsonLineParser parser_;
  std::string timeText_;
  Time time_ = 0;
  std::uint64_t objects_ = 0;
  std::vector<std::uint64_t> lastObjectWith_;  ///< By NameId.
};

class JsonLinesReader final : public LineSource {
 public:
  JsonLinesReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options)
      : LineSource(std::move(input), options), events_(symbols) {}

 private:
  void readLine(std::string_view text) override { add(events_.read(text, arena())); }

  JsonEventReader events_;
};

}  // namespace

JsonEventParser makeJsonEventParser(Symbols& symbols) {
  const auto reader = std::make_shared<JsonEventReader>(symbols);
  return [reader](std::string_view line, Arena& arena) { return reader->read(line, arena); };
}

std::unique_ptr<EventSource> readJsonLines(std::unique_ptr<Input> input, Symbols& symbols,
                                           const TraceOptions& options) {
  return std::make_unique<JsonLinesReader>(std::move(input), symbols, options);
}

}  // namespace termos
