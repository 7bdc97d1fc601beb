#include "inspect/event_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>

#include "core/error.h"
#include "inspect/line_scanner.h"
#include "io/json_object.h"
#include "language/load.h"

namespace termos {
namespace {

/// By EventKind, for the kinds that an input can have.
constexpr std::array<std::string_view, 11> kVerbs = {"at",       "has",  "leaves", "links", "unlinks", "sends",
                                                     "receives", "does", "tick",   "puts",  "erases"};

std::string_view peerWord(EventKind kind) { return kind == EventKind::Receive ? "from" : "to"; }

std::string nodeWord(NodeId node, const Symbols& symbols) { return asWord(formatNodeId(symbols.node(node))); }

void appendFieldList(std::string& out, const Event& event, const Symbols& symbols) {
  for (const Field& field : event.fields) {
    out.append(&field == event.fields.data() ? "(" : ", ").append(asWord(symbols.name(field.name)));
    out.append(" = ").append(asWords(field.value));
  }
  if (!event.fields.empty()) out += ')';
}

void appendObjectOfVerb(std::string& out, const Event& event, const Symbols& symbols) {
  if (event.kind == EventKind::Position) {
    const auto& [x, y, z] = event.position;
    out += z == 0 ? fmt::format("({}, {})", x, y) : fmt::format("({}, {}, {})", x, y, z);
    if (!event.fields.empty()) out += " has ";
  } else if (event.kind == EventKind::Link || event.kind == EventKind::Unlink) {
    out += nodeWord(event.peer, symbols);
    const bool labelled = event.kind == EventKind::Link && symbols.name(event.name) != kRangeLabel;
    if (labelled) out += " : " + asWord(symbols.name(event.name));
  } else if (event.kind != EventKind::Node) {
    out += asWord(symbols.name(event.name));
  }
  if (changesRow(event.kind)) out += '[' + asWords(event.id) + ']';
  appendFieldList(out, event, symbols);
  if (!isStepEvent(event.kind)) return;
  if (event.peer != NodeId::None) out += fmt::format(" {} {}", peerWord(event.kind), nodeWord(event.peer, symbols));
  if (!event.id.isMissing()) out += " id " + asWords(event.id);
}

class EventLineReader {
 public:
  explicit EventLineReader(std::string_view line) : words_(line), time_(formatSeconds(words_.time())) {}

  std::vector<std::string> read(std::string_view freshId) {
    node_ = words_.text("a node, or `tick`");
    if (node_ == "tick" && words_.atEnd()) return {JsonObject().json("t", time_).text("event", "tick").done()};
    std::vector<std::string> events = words_.takeKeyword("->") ? message(freshId) : std::vector{single()};
    words_.expectEnd();
    return events;
  }

 private:
  JsonObject open(EventKind kind, std::string_view node) const {
    JsonObject event;
    event.json("t", time_).text("event", spelling(kind)).text("node", node);
    return event;
  }

  std::string single() {
    if (words_.takeKeyword("appears")) return open(EventKind::Node, node_).done();
    const auto verb = std::ranges::find(kVerbs, words_.peekWord());
    if (verb == kVerbs.end() || *verb == "tick") {
      words_.refuse(
          "sends, receives, does, ->, puts, erases, links, unlinks, at, has, appears or leaves after the node");
    }
    words_.takeKeyword(*verb);
    const auto kind = static_cast<EventKind>(verb - kVerbs.begin());
    JsonObject event = open(kind, node_);
    if (kind == EventKind::Position) readPosition(event);
    if (kind == EventKind::Node) event.json("attrs", attributes());
    if (kind == EventKind::Link || kind == EventKind::Unlink) event.text("peer", words_.text("the other node"));
    if (kind == EventKind::Link && words_.take(':')) event.text("label", words_.text("the link's label"));
    if (isStepEvent(kind)) readStep(kind, event);
    if (changesRow(kind)) readRow(kind, event);
    return event.done();
  }

  void readPosition(JsonObject& event) {
    words_.expect('(');
    event.json("x", words_.valueJson());
    words_.expect(',');
    event.json("y", words_.valueJson());
    if (words_.take(',')) event.json("z", words_.valueJson());
    words_.expect(')');
    if (words_.takeKeyword("has")) event.json("attrs", attributes());
  }

  void readStep(EventKind kind, JsonObject& event) {
    event.text("name", words_.text("a name")).json("fields", fields());
    std::optional<std::string> messageId = id();
    if (words_.takeKeyword(peerWord(kind))) event.text("peer", words_.text("a node"));
    if (!messageId) messageId = id();
    if (messageId) event.json("id", *messageId);
  }

  void readRow(EventKind kind, JsonObject& event) {
    event.text("name", words_.text("a table's name"));
    words_.expect('[');
    event.json("key", words_.valueJson());
    words_.expect(']');
    if (kind == EventKind::Put) event.json("fields", fields());
  }

  std::vector<std::string> message(std::string_view freshId) {
    const bool colonIsAttached = words_.peekWord().ends_with(':');
    std::string receiver = words_.text("the receiver");
    if (!words_.take(':')) {
      if (!colonIsAttached) words_.refuse("`:` and the message's name");
      receiver.pop_back();
    }
    if (node_ == "any" || receiver == "any") {
      throw Error("an event names its node: write `a sends NAME` for a broadcast, and `b receives NAME` for each copy");
    }
    const std::string name = words_.text("the message's name");
    const std::string carried = fields();
    const std::string messageId = id().value_or(jsonString(freshId));
    const auto end = [&](EventKind kind, const std::string& node, const std::string& peer) {
      return open(kind, node)
          .text("name", name)
          .text("peer", peer)
          .json("id", messageId)
          .json("fields", carried)
          .done();
    };
    return {end(EventKind::Send, node_, receiver), end(EventKind::Receive, receiver, node_)};
  }

  std::optional<std::string> id() {
    return words_.takeKeyword("id") ? std::optional(words_.valueJson()) : std::nullopt;
  }

  std::string attributes() {
    if (!words_.rest().starts_with('(')) words_.refuse("attributes in brackets, such as (speed = 13.9)");
    return fields();
  }

  std::string fields() {
    JsonObject object;
    if (!words_.take('(')) return object.done();
    for (std::set<std::string> names; !words_.take(')');) {
      if (!names.empty() && !words_.take(',')) words_.refuse("`,` or `)`");
      const std::string name = words_.text("a field's name");
      if (!names.insert(name).second) throw Error(fmt::format("the field '{}' comes twice", name));
      words_.expect('=');
      object.json(name, words_.valueJson());
    }
    return object.done();
  }

  LineScanner words_;
  std::string time_;
  std::string node_;
};

}  // namespace

void appendEventLine(std::string& out, const Event& event, const Symbols& symbols, std::size_t timeWidth) {
  out += fmt::format("{:{}}  ", formatSeconds(event.time), timeWidth);
  if (event.kind != EventKind::Tick) out += nodeWord(event.node, symbols) + ' ';
  const bool onlyAppears = event.kind == EventKind::Node && event.fields.empty();
  out += onlyAppears ? "appears" : kVerbs.at(indexOf(event.kind));
  if (onlyAppears || event.kind == EventKind::Tick || event.kind == EventKind::Leave) return;
  appendObjectOfVerb(out += ' ', event, symbols);
}

std::vector<std::string> eventLineAsJson(std::string_view line, std::string_view freshId) {
  return EventLineReader(line).read(freshId);
}

}  // namespace termos
