// A survey in words and as JSON.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inspect/line_scanner.h"
#include "inspect/survey.h"
#include "io/json_object.h"
#include "io/text.h"

namespace termos {
namespace {

constexpr std::array<std::string_view, 7> kKindWords = {"", "boolean", "integer", "real", "duration", "text", "set"};
constexpr std::array<std::string_view, 7> kPartWords = {"x", "y", "z", "label", "key", "peer", "id"};
constexpr std::array<std::string_view, 7> kTopicHeadings = {"Positions", "Attributes", "Links", "Leaves",
                                                            "Message",   "Action",     "Table"};
constexpr std::array<std::string_view, 7> kTopicKeys = {"positions", "attributes", "links", "leaves",
                                                        "messages",  "actions",    "tables"};

using NamedTopics = std::map<std::pair<Topic::Kind, std::string_view>, const Topic*>;

NamedTopics topicsByName(const Survey& survey) {
  NamedTopics sorted;
  for (const auto& [key, topic] : survey.topics) {
    sorted[{key.first, key.second == NameId::None ? "" : survey.symbols().name(key.second)}] = &topic;
  }
  return sorted;
}

std::map<std::string_view, const FieldSurvey*> fieldsByName(const Topic& topic, const Symbols& symbols) {
  std::map<std::string_view, const FieldSurvey*> sorted;
  for (const auto& [name, field] : topic.fields) sorted[symbols.name(name)] = &field;
  return sorted;
}

std::uint64_t nodeCountOf(const Topic& topic) {
  return static_cast<std::uint64_t>(std::count(topic.atNode.begin(), topic.atNode.end(), true));
}

/// The most frequent first.
std::vector<std::pair<Value, std::uint64_t>> commonValues(const FieldSurvey& field, bool withNumbers) {
  std::vector<std::pair<Value, std::uint64_t>> values;
  for (const auto& [value, count] : field.distinct) {
    if (withNumbers || !value.isNumber()) values.emplace_back(value, count);
  }
  std::sort(values.begin(), values.end(), [](const auto& left, const auto& right) {
    return left.second != right.second ? left.second > right.second : left.first < right.first;
  });
  return values;
}

/// A simulator's 17 digits would hide the range. --json has them all.
std::string briefNumber(Value number) {
  if (number.kind() == Value::Kind::Integer) return formatValue(number);
  return fmt::format("{:.{}g}", number.asReal(), std::abs(number.asReal()) < 1e4 ? 7 : 12);
}

std::string describeValues(const FieldSurvey& field) {
  constexpr std::size_t kListed = 5;
  constexpr std::size_t kLongest = 30;
  const bool listsAll = field.distinct.size() <= kListed;
  std::vector<std::string> parts;
  if (!listsAll && !field.least.isMissing()) {
    parts.push_back(briefNumber(field.least) +
                    (field.least == field.greatest ? "" : " to " + briefNumber(field.greatest)));
  }
  const auto values = commonValues(field, listsAll);
  for (const auto& [value, count] : std::span(values).first(std::min(values.size(), kListed))) {
    parts.push_back(value.isNumber() ? briefNumber(value) : shortened(asWords(value), kLongest));
    if (listsAll && values.size() > 1) parts.back() += fmt::format(" ({}×)", withCommas(count));
  }
  if (values.size() > kListed) parts.emplace_back("…");
  if (field.kinds[indexOf(Value::Kind::Set)] > 0) {
    const std::string fewest =
        field.fewestMembers == field.mostMembers ? "" : fmt::format("{} to ", field.fewestMembers);
    parts.push_back(fewest + counted(field.mostMembers, "member"));
  }
  const std::string text = fmt::to_string(fmt::join(parts, ", "));
  return listsAll
             ? text
             : fmt::format("{} ({}{} values)", text, field.hasMore ? "over " : "", withCommas(field.distinct.size()));
}

std::string kindsText(const FieldSurvey& field) {
  std::vector<std::string_view> kinds;
  for (std::size_t kind = 0; kind < field.kinds.size(); ++kind) {
    if (field.kinds[kind] > 0) kinds.push_back(kKindWords[kind]);
  }
  return fmt::to_string(fmt::join(kinds, ", "));
}

std::string headingOf(Topic::Kind kind, std::string_view name, const Topic& topic) {
  std::vector<std::string> counts;
  for (std::size_t i = 0; i < topic.events.size(); ++i) {
    const auto event = static_cast<EventKind>(i);
    const bool isNoun = event != EventKind::Node && (kind != Topic::Kind::Attributes);
    if (topic.events[i] > 0)
      counts.push_back(counted(topic.events[i], std::string(spelling(event)) + (isNoun ? "" : " event")));
  }
  const std::string when = topic.first == topic.last ? fmt::format("at {} s", formatSeconds(topic.first))
                                                     : fmt::format("from {} s to {} s", formatSeconds(topic.first),
                                                                   formatSeconds(topic.last));
  return fmt::format("{}{}: {} at {}, {}", kTopicHeadings[indexOf(kind)],
                     kind >= Topic::Kind::Message ? ' ' + asWord(name) : "", fmt::join(counts, " and "),
                     counted(nodeCountOf(topic), "node"), when);
}

std::string describeFields(const Topic& topic, const Symbols& symbols) {
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> values;
  const auto add = [&](const std::string& name, const FieldSurvey& field) {
    rows.push_back({name, kindsText(field), withCommas(field.count)});
    values.push_back(describeValues(field));
  };
  for (std::size_t part = 0; part < topic.parts.size(); ++part) {
    // The brackets tell these from fields of the same names.
    const std::string word(kPartWords[part]);
    if (topic.parts[part].count > 0) add(part <= indexOf(Topic::Part::Z) ? word : '(' + word + ')', topic.parts[part]);
  }
  for (const auto& [name, field] : fieldsByName(topic, symbols)) add(asWord(name), *field);
  if (rows.empty()) return {};
  std::string out;
  const std::vector<std::string> lines = aligned(rows, 2);
  for (std::size_t i = 0; i < lines.size(); ++i) out += fmt::format("  {}  {}\n", lines[i], values[i]);
  return out;
}

std::string jsonOfValue(Value value) {
  std::string json;
  appendJsonValue(json, value);
  return json;
}

std::string fieldJson(const FieldSurvey& field) {
  constexpr std::size_t kListed = 20;
  JsonObject kinds;
  for (std::size_t kind = 0; kind < field.kinds.size(); ++kind) {
    if (field.kinds[kind] > 0) kinds.number(kKindWords[kind], field.kinds[kind]);
  }
  JsonObject json;
  json.number("count", field.count).json("kinds", kinds.done());
  if (!field.least.isMissing()) json.json("min", jsonOfValue(field.least)).json("max", jsonOfValue(field.greatest));
  if (field.kinds[indexOf(Value::Kind::Set)] > 0) {
    json.number("min_members", field.fewestMembers).number("max_members", field.mostMembers);
  }
  const auto values = commonValues(field, !field.hasMore);
  return json.place("distinct", field.hasMore ? std::nullopt : std::optional(field.distinct.size()))
      .list("common", std::span(values).first(std::min(values.size(), kListed)),
            [](const auto& common) {
              return JsonObject().json("value", jsonOfValue(common.first)).number("count", common.second).done();
            })
      .done();
}

std::string topicJson(const Topic& topic, const Symbols& symbols) {
  JsonObject events;
  for (std::size_t i = 0; i < topic.events.size(); ++i) {
    if (topic.events[i] > 0) events.number(spelling(static_cast<EventKind>(i)), topic.events[i]);
  }
  JsonObject json;
  json.json("events", events.done()).number("nodes", nodeCountOf(topic));
  json.json("from", formatSeconds(topic.first)).json("to", formatSeconds(topic.last));
  for (std::size_t part = 0; part < topic.parts.size(); ++part) {
    if (topic.parts[part].count > 0) json.json(kPartWords[part], fieldJson(topic.parts[part]));
  }
  JsonObject fields;
  for (const auto& [name, field] : fieldsByName(topic, symbols)) fields.json(name, fieldJson(*field));
  return json.json("fields", fields.done()).done();
}

}  // namespace

std::string describeField(const FieldSurvey& field) { return kindsText(field) + ": " + describeValues(field); }

std::string describeTopics(const Survey& survey) {
  std::string out;
  for (const auto& [key, topic] : topicsByName(survey)) {
    out += '\n' + headingOf(key.first, key.second, *topic) + '\n' + describeFields(*topic, survey.symbols());
  }
  return out;
}

void addSurveyJson(JsonObject& json, const Survey& survey) {
  json.number("events", survey.events)
      .json("from", survey.first ? formatSeconds(*survey.first) : "null")
      .json("to", survey.first ? formatSeconds(survey.last) : "null")
      .list("nodes", survey.nodes(), [](Value id) { return jsonString(formatNodeId(id)); });
  const NamedTopics topics = topicsByName(survey);
  for (std::size_t i = 0; i < kTopicKeys.size(); ++i) {
    const auto kind = static_cast<Topic::Kind>(i);
    JsonObject named;
    std::string unnamed = "null";
    for (const auto& [key, topic] : topics) {
      if (key.first != kind) continue;
      unnamed = topicJson(*topic, survey.symbols());
      named.json(key.second, unnamed);
    }
    json.json(kTopicKeys[i], kind >= Topic::Kind::Message ? named.done() : unnamed);
  }
}

}  // namespace termos
