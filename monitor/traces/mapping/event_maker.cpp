#include "traces/mapping/event_maker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text.h"

namespace termos {
namespace {

/// 45 hundredths are 0.45 by division, and a little more by multiplication.
double scaledBy(double number, double scale) {
  const double divisor = std::round(1 / scale);
  return std::abs(scale) < 1 && 1 / divisor == scale ? number / divisor : number * scale;
}

}  // namespace

EventMaker::EventMaker(const Mapping& mapping, Symbols& symbols, TraceOptions options, char delimiter)
    : mapping_(mapping),
      symbols_(symbols),
      options_(std::move(options)),
      delimiter_(delimiter),
      decimals_(options_.decimal, delimiter),
      times_(mapping, options_),
      metres_(options_),
      degrees_(options_) {
  degrees_.declareGeographic();
}

std::vector<PlacedEvent> EventMaker::make(std::span<const Taken> records, Arena& arena) {
  using enum EventPart;
  for (const Taken& taken : records) {
    for (const EventPart part : {Time, X, Y, Z, Lon, Lat}) decimals_.learnFrom(taken.part(part));
    hasNumberedNodes_ = hasNumberedNodes_ || parseInteger(taken.part(Node));
  }
  const auto forEachRecord = [&](const auto& visit) {
    for (const Taken& taken : records) {
      try {
        reading_ = &(*taken.rule)[Node];
        visit(taken);
      } catch (const Error& error) {
        throw RecordError(taken.place, fmt::format("{} ({})", error.what(), reading_->place));
      }
    }
  };
  forEachRecord([&](const Taken& taken) {
    if (taken.kind != EventKind::Tick) nodeNamed(nodeTextOf(taken)).acts = true;
  });
  const std::vector<termos::Time> times = times_.read(records, decimals_);
  std::vector<PlacedEvent> events;
  events.reserve(records.size());
  forEachRecord([&](const Taken& taken) {
    events.push_back({eventOf(taken, arena), taken.place});
    events.back().event.time = times[events.size() - 1];
  });
  return events;
}

Event EventMaker::eventOf(const Taken& taken, Arena& arena) {
  const MappingRule& rule = *taken.rule;
  const auto value = [&](EventPart part) {
    return valueOf(fmt::format("the {}", kEventParts[indexOf(part)]), withoutFraction(taken.part(part)), rule[part],
                   arena);
  };
  const auto name = [&](EventPart part) {
    reading_ = &rule[part];
    textOf("the name", taken.part(part));
    return symbols_.internName(taken.part(part).empty() ? kLinkTable : taken.part(part));
  };
  Event event{.kind = taken.kind};
  if (event.kind == EventKind::Tick) return event;
  event.node = nodeNamed(nodeTextOf(taken)).id;
  if (event.kind == EventKind::Link || event.kind == EventKind::Unlink) {
    event.peer = peerOf(taken);
    if (event.peer == NodeId::None || event.peer == event.node) {
      refuseText("a link's peer", taken.part(EventPart::Peer), "one other node");
    }
    if (event.kind == EventKind::Link) event.name = name(EventPart::Label);
  } else if (isStepEvent(event.kind)) {
    event.name = name(EventPart::Name);
    event.peer = peerOf(taken);
    // "3.10" and "3.1" are two ids.
    const std::string_view id = withoutFraction(taken.part(EventPart::Id));
    const bool hasSeparator = rule[EventPart::Id].as == MappedValue::As::Whatever &&
                              id.find_first_of(", ") != id.npos && !id.starts_with(kMemberMark);
    event.id = hasSeparator ? textOf("the id", id).copyTo(arena) : value(EventPart::Id);
    if (event.id.kind() == Value::Kind::Real) event.id = Value::text(id).copyTo(arena);
    if (event.id.kind() == Value::Kind::Set) refuseText("the id", "a list", "text or a number");
    event.fields = fieldsOf(taken, placeIn(taken), arena);
  } else if (changesRow(event.kind)) {
    event.name = name(EventPart::Name);
    if (taken.part(EventPart::Name) == kLinkTable) throw Error("the table \"link\" is built in");
    event.id = value(EventPart::Key);
    if (event.id.kind() == Value::Kind::Set) refuseText("the key", "a list", "text, a number, true or false");
    if (event.kind == EventKind::Put) event.fields = fieldsOf(taken, std::nullopt, arena);
  } else if (event.kind != EventKind::Leave) {
    event.fields = fieldsOf(taken, std::nullopt, arena);
    if (event.kind == EventKind::Node) return event;
    const std::optional<Position> place = placeIn(taken);
    if (!place) throw Error("the position lacks a coordinate");
    event.position = *place;
  }
  return event;
}

std::optional<Position> EventMaker::placeIn(const Taken& taken) {
  const auto along = [&](EventPart part) {
    reading_ = &(*taken.rule)[part];
    const std::string_view what = kEventParts[indexOf(part)];
    const double number = scaledBy(numberOf(what, plain(taken.part(part))), reading_->scale.value_or(1));
    if (!std::isfinite(number)) refuseText(what, taken.part(part), "smaller");
    return number;
  };
  const bool geographic = taken.rule->gives(EventPart::Lon);
  const EventPart x = geographic ? EventPart::Lon : EventPart::X;
  const EventPart y = geographic ? EventPart::Lat : EventPart::Y;
  if (taken.part(x).empty() || taken.part(y).empty()) return std::nullopt;
  return (geographic ? degrees_ : metres_)
      .toMetres({along(x), along(y), taken.part(EventPart::Z).empty() ? 0 : along(EventPart::Z)});
}

std::span<const Field> EventMaker::fieldsOf(const Taken& taken, std::optional<Position> place, Arena& arena) {
  const auto& wanted = taken.rule->fields;
  const std::span<Field> fields = arena.allocate<Field>(wanted.size() + (place ? 3 : 0));
  std::size_t count = 0;
  const auto add = [&](std::string_view name, Value value) {
    const NameId id = symbols_.internName(name);
    if (!value.isMissing() && std::ranges::count(fields.first(count), id, &Field::name) == 0)
      fields[count++] = {id, value};
  };
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    add(wanted[i].first, valueOf(wanted[i].first, taken.field(i), wanted[i].second, arena));
  }
  if (place) {
    add("x", Value::real(place->x));
    add("y", Value::real(place->y));
    if (!taken.part(EventPart::Z).empty()) add("z", Value::real(place->z));
  }
  return fields.first(count);
}

NodeId EventMaker::peerOf(const Taken& taken) {
  reading_ = &(*taken.rule)[EventPart::Peer];
  if (taken.part(EventPart::Peer).empty()) return NodeId::None;
  const KnownNode& peer = nodeNamed(withoutFraction(taken.part(EventPart::Peer)));
  if (peer.isBroadcast && !peer.acts) return NodeId::None;
  peers_.insert(peer.id);
  return peer.id;
}

EventMaker::KnownNode& EventMaker::nodeNamed(std::string_view text) {
  const auto known = nodes_.find(absl::string_view(text.data(), text.size()));
  if (known != nodes_.end()) return known->second;
  if (text.starts_with(kMemberMark)) refuseText("a node", "a list", "text or an integer");
  const NodeId id = symbols_.internNode(textOf("a node", mapping_.nodes.idOf(text)));
  return nodes_[std::string(text)] = {id, mapping_.nodes.isBroadcast(text)};
}

std::string_view EventMaker::nodeTextOf(const Taken& taken) const {
  return hasNumberedNodes_ ? withoutFraction(taken.part(EventPart::Node)) : taken.part(EventPart::Node);
}

/// Data frames write 7.0 in a column of integers that has gaps. But SUMO has vehicles of such names.
std::string_view EventMaker::withoutFraction(std::string_view text) const {
  if (!text.ends_with(".0") || !parseInteger(text.substr(0, text.size() - 2))) return text;
  return nodes_.contains(absl::string_view(text.data(), text.size())) ? text : text.substr(0, text.size() - 2);
}

Value EventMaker::valueOf(std::string_view what, std::string_view text, const MappedValue& how, Arena& arena) {
  reading_ = &how;
  if (text.empty()) return {};
  if (!how.split && !text.starts_with(kMemberMark)) return memberOf(what, text, how).copyTo(arena);
  const Texts members = wordsOf(text, how.split.value_or(std::string(1, kMemberMark)));
  const std::span<Value> room = arena.allocate<Value>(members.size());
  std::size_t count = 0;
  for (const std::string_view member : members) {
    if (!trimmed(member).empty()) room[count++] = memberOf(what, trimmed(member), how).copyTo(arena);
  }
  return Value::set(room.first(count));
}

Value EventMaker::memberOf(std::string_view what, std::string_view text, const MappedValue& how) {
  using As = MappedValue::As;
  if (how.as == As::Node) return symbols_.node(nodeNamed(withoutFraction(text)).id);
  if (how.as == As::Text) return textOf(what, text);
  if (how.as == As::Boolean) {
    const auto isAny = [&](std::string_view words) {
      return std::ranges::any_of(wordsOf(words), [&](std::string_view word) { return equalIgnoringCase(word, text); });
    };
    if (!isAny("1 true yes on 0 false no off")) refuseText(what, text, "true or false, 1 or 0, yes or no");
    return Value::boolean(isAny("1 true yes on"));
  }
  textOf(what, text);
  const std::string_view bare = plain(text);
  if (bare != text) checkSeparators(what, text, bare);
  Value value = plainValueOf(bare);
  if (value.borrows()) value = Value::text(text);
  if (how.as == As::Hex) value = Value::integer(hexNumberOf(what, text));
  if (!how.scale) return value;
  const double number = scaledBy(value.isNumber() ? value.asReal() : numberOf(what, text), *how.scale);
  if (!std::isfinite(number)) refuseText(what, text, "smaller");
  return Value::real(number);
}

/// Only a table may have been through a spreadsheet. 192.168.100.200 is no number there either.
std::string_view EventMaker::plain(std::string_view text) {
  return mapping_.format != Mapping::Format::Csv || std::ranges::count(text, '.') == 3 ? text : decimals_.plain(text);
}

/// The cell `text` was read as `number`, but "1,2" and "3 100" may as well be lists.
void EventMaker::checkSeparators(std::string_view what, std::string_view text, std::string_view number) {
  constexpr std::string_view kRemedy = R"(as = "text" keeps such cells as they are, and split makes sets of them)";
  if (text.find_first_of(", ") == std::string_view::npos) return;
  const bool hasComma = text.find(',') != std::string_view::npos;
  const bool isDecimal = hasComma && text[text.find_last_of(".,")] == ',' && number.find('.') != std::string_view::npos;
  Commas& commas = commas_[reading_];
  std::string& first = isDecimal ? commas.decimal : commas.grouping;
  if (hasComma && first.empty()) first = text;
  if (!commas.decimal.empty() && !commas.grouping.empty()) {
    throw Error(fmt::format(R"(in {}, the comma of "{}" would be a decimal mark, and that of "{}" would not; {})", what,
                            commas.decimal, commas.grouping, kRemedy));
  }
  const bool expected =
      reading_->scale || delimiter_ == ';' || decimals_.mayUseComma() || (!isDecimal && !options_.decimal.empty());
  if (expected || warnings_.contains(std::string(what))) return;
  warnings_.emplace(what, fmt::format(R"(in {}, "{}" was read as the number {}; {})", what, text, number, kRemedy));
}

std::vector<std::string> EventMaker::warnings() const {
  std::vector<std::string> all = times_.warnings();
  for (const auto& [field, warning] : warnings_) all.push_back(warning);
  for (const Coordinates* coordinates : {&metres_, &degrees_}) {
    if (const auto warning = coordinates->warning()) all.push_back(*warning);
  }
  const auto isPeerAndNode = [&](const auto& entry) { return entry.second.acts && peers_.contains(entry.second.id); };
  if (!peers_.empty() && !options_.oneOfSeveral && std::ranges::none_of(nodes_, isPeerAndNode)) {
    all.push_back(
        fmt::format("no peer, such as {}, is ever an event's node; if peers are addresses, [nodes] says whose",
                    shortened(printable(formatNodeId(symbols_.node(*peers_.begin()))), 50)));
  }
  return all;
}

}  // namespace termos
