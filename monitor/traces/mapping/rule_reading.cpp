#include "traces/mapping/rule_reading.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "traces/parsing/words.h"

namespace termos::mapping_file {
namespace {

class RuleReader {
 public:
  RuleReader(Layers layers, Mapping& mapping) : layers_(layers), mapping_(mapping) {
    mapping.inputs = {{"@text"}, {"@line"}, {"@file"}};
  }

  void readAll() {
    for (const toml::node* line : itemsIn(lookUp(layers_, "line"))) {
      mapping_.lines.push_back(matchIn(*line, "line", kTextInput));
      for (auto& [number, input] : std::vector(mapping_.lines.back().groups)) {
        if (mapping_.inputs[input].name == "text") mapping_.lines.back().groups.emplace_back(number, kTextInput);
      }
    }
    lineGroups_ = groups_;
    for (const toml::table& layer : layers_) {
      for (const toml::node* rule : itemsIn(layer.get("rule"))) {
        if (!rule->is_table()) refuse(*rule, "begin each rule with a line [[rule]]");
        checkRuleKeys(*rule->as_table());
        readRule(*rule->as_table());
      }
    }
    if (mapping_.rules.empty()) readRule(layers_.front());
    checkUses();
  }

 private:
  struct Use {
    std::size_t input = 0;
    const toml::node* node = nullptr;
    bool isChoice = false;
    /// Of the rule in which it is written. Without any, it is written for all rules.
    std::optional<std::set<std::size_t>> groups;
  };

  void checkRuleKeys(const toml::table& rule) const {
    for (const char* key : {"format", "line", "time_unit", "time_format", "sorted", "filter", "broadcast", "use"}) {
      if (rule.contains(key)) refuse(*rule.get(key), fmt::format("{} goes above the first [[rule]]", key));
    }
    checkKeys(rule, ruleKeys());
  }

  void readRule(const toml::table& table) {
    MappingRule rule{.place = placeOf(table), .also = flagIn(table.get("also"), "also")};
    if (!rule.also && takesAll_) {
      refuse(table, fmt::format("this rule is never reached, because the one at {} takes every record; give that one a "
                                "match, when or has, or this one also = true",
                                *takesAll_));
    }
    groups_ = lineGroups_;
    const auto take = [&](std::string_view key) {
      inherited_ = !table.contains(key);
      return inherited_ ? lookUp(layers_, key) : table.get(key);
    };
    readMatches(take("match"), rule);
    for (const auto& [key, node] : tableIn(take("when"), "when")) readEquality(std::string(key.str()), node, rule);
    for (const toml::node* name : itemsIn(take("has"))) rule.has.push_back(use(textIn(*name, "has"), *name));
    for (std::size_t i = 0; i < kEventParts.size(); ++i) {
      const toml::node* node = take(kEventParts[i]);
      if (node == nullptr) continue;
      rule.parts[i] = valueIn(*node, kEventParts[i]);
      checkConversion(*node, kEventParts[i], rule.parts[i]);
    }
    if (!rule.gives(EventPart::Time) && mapping_.format == Mapping::Format::Tshark) {
      rule.parts[indexOf(EventPart::Time)] = {rule.place, {patternIn("{frame.time_epoch}", table, false)}};
    }
    if (mapping_.isLive) {
      rule.parts[indexOf(EventPart::Time)] = {rule.place, {patternIn("0", table, false)}};
      rule.parts[indexOf(EventPart::Node)] = {rule.place, {patternIn("{@file}", table, false)}};
    }
    inherited_ = false;
    readFields(table.get("fields"), rule);
    inherited_ = true;
    for (const toml::table& layer : layers_) readFields(layer.get("fields"), rule);
    checkParts(table, rule);
    const bool conditional = table.contains("match") || table.contains("when") || table.contains("has");
    if (!conditional && !takesAll_) takesAll_ = rule.place;
    mapping_.rules.push_back(std::move(rule));
  }

  void readMatches(const toml::node* node, MappingRule& rule) {
    if (node == nullptr) return;
    if (!node->is_table()) {
      if (mapping_.format != Mapping::Format::Log) refuse(*node, "say what to match: match = { NAME = 'EXPRESSION' }");
      return rule.matches.push_back(matchIn(*node, "match", kTextInput));
    }
    forEachLeaf("", *node, [&](const std::string& name, const toml::node& leaf) {
      rule.matches.push_back(matchIn(leaf, "match", use(name, leaf)));
    });
  }

  void readEquality(const std::string& key, const toml::node& node, MappingRule& rule) {
    forEachLeaf(key, node, [&](const std::string& name, const toml::node& leaf) {
      rule.when.push_back({use(name, leaf), textsIn(&leaf, "when")});
    });
  }

  /// TOML makes tables of a key with dots, such as icmpv6.code.
  template <typename Visit>
  static void forEachLeaf(const std::string& name, const toml::node& node, const Visit& visit) {
    if (!node.is_table()) return visit(name, node);
    for (const auto& [key, inner] : *node.as_table()) {
      forEachLeaf((name.empty() ? "" : name + ".") + std::string(key.str()), inner, visit);
    }
  }

  void readFields(const toml::node* node, MappingRule& rule) {
    const auto add = [&](const std::string& name, MappedValue value) {
      const bool taken = std::ranges::any_of(rule.fields, [&](const auto& field) { return field.first == name; });
      if (!taken) rule.fields.emplace_back(name, std::move(value));
    };
    if (node != nullptr && node->is_array()) {
      for (const toml::node* item : itemsIn(node)) {
        const std::string name = textIn(*item, "fields");
        add(name, {placeOf(*item), {{name, {{"", use(name, *item)}}}}});
      }
      return;
    }
    for (const auto& [key, value] : tableIn(node, "fields")) add(std::string(key.str()), valueIn(value, key.str()));
  }

  void checkParts(const toml::table& table, const MappingRule& rule) const {
    using enum EventPart;
    if (!rule.gives(Event)) refuse(table, R"(say what kind of event this is, as in event = "send")");
    if (rule.gives(X) != rule.gives(Y) || rule.gives(Lon) != rule.gives(Lat) || (rule.gives(X) && rule.gives(Lon))) {
      refuse(table, "a place is x and y, or lon and lat");
    }
    const TextPattern& event = rule[Event].choices.front();
    if (event.written == kSkipWord) return;
    const std::optional<EventKind> kind = event.isConstant() ? eventKindNamed(event.written) : EventKind::Tick;
    if (!kind) {
      Words kinds = {std::string(kSkipWord)};
      for (std::size_t i = 0; i <= indexOf(EventKind::Erase); ++i) kinds.emplace_back(spelling(EventKind(i)));
      throw Error(fmt::format("{}: there is no event \"{}\"; {}. An input goes in braces: \"{{{}}}\"",
                              rule[Event].place, event.written, hintAt(event.written, kinds, "kinds"), event.written));
    }
    for (const EventPart part : partsNeededBy(*kind)) {
      if (!rule.gives(part))
        refuse(table, fmt::format("say where the {0} comes from: {0} = \"{{…}}\"", kEventParts[indexOf(part)]));
    }
    if (kind == EventKind::Position && !rule.gives(X) && !rule.gives(Lon)) {
      refuse(table, "a position needs x and y, or lon and lat");
    }
  }

  MappedValue valueIn(const toml::node& node, std::string_view key) {
    MappedValue value{placeOf(node)};
    const toml::node* from = &node;
    if (const toml::table* table = node.as_table()) {
      checkKeys(*table, {"from", "as", "split", "scale", "values", "missing"});
      from = table->get("from");
      readConversion(*table, value);
    }
    const std::vector<const toml::node*> choices = itemsIn(from);
    if (choices.empty()) refuse(node, fmt::format(R"(say where {} comes from: from = "{{…}}")", key));
    for (const toml::node* choice : choices) {
      const TextPattern& pattern =
          value.choices.emplace_back(patternIn(textIn(*choice, key), *choice, choices.size() > 1));
      if (!pattern.isConstant() || key == "event") continue;
      if (key == "time") refuse(*choice, fmt::format("the time would never change; write \"{{{}}}\"", pattern.written));
      if (mapping_.format != Mapping::Format::Tshark)
        mapping_.inputs[inputNamed(pattern.written)].asConstant = value.place;
    }
    return value;
  }

  /// A field takes any conversion, but a part of the event only those that can have an effect on it.
  void checkConversion(const toml::node& node, std::string_view part, const MappedValue& value) const {
    using As = MappedValue::As;
    const auto allow = [&](bool isUsed, std::string_view conversion, std::string_view parts) {
      if (!isUsed || isAmong(part, parts)) return;
      refuse(node, fmt::format("{} does not apply to {}, but only to fields{}{}", conversion, part,
                               parts.empty() ? "" : " and to ", fmt::join(wordsOf(parts), ", ")));
    };
    allow(value.split.has_value(), "split", "");
    allow(value.scale.has_value(), "scale", "time key x y z lon lat");
    allow(value.as == As::Text, R"(as = "text")", "name id key label");
    allow(value.as == As::Node, R"(as = "node")", "node id peer key");
    allow(value.as == As::Boolean, R"(as = "boolean")", "id key");
    allow(value.as == As::Hex, R"(as = "hex")", "time node id peer key x y z lon lat");
    if (part == "time" && (value.scale || value.as == As::Hex) && !mapping_.timeFormat.empty()) {
      refuse(node, "this time is a number, so the mapping can have no time_format");
    }
  }

  static void readConversion(const toml::table& table, MappedValue& value) {
    if (const toml::node* as = table.get("as")) {
      const Words kinds = {"text", "node", "boolean", "hex"};
      const auto kind = std::ranges::find(kinds, textIn(*as, "as"));
      if (kind == kinds.end()) refuse(*as, R"(as is "text", "node", "boolean" or "hex")");
      value.as = static_cast<MappedValue::As>(kind - kinds.begin() + 1);
    }
    if (const toml::node* split = table.get("split")) {
      if (!split->is_string()) refuse(*split, R"(split is the characters between a set's members, such as ", ")");
      value.split = textIn(*split, "split") + kMemberMark;
    }
    if (const toml::node* scale = table.get("scale")) {
      value.scale = scale->value<double>().value_or(0);
      if (!std::isnormal(*value.scale)) refuse(*scale, "scale is a number other than 0, without quotes");
      if (value.as != MappedValue::As::Whatever && value.as != MappedValue::As::Hex) {
        refuse(*scale, "scale multiplies a number, and this as gives none");
      }
    }
    forEachLeaf("", tableIn(table.get("values"), "values"),
                [&](const std::string& text, const toml::node& leaf) { value.values[text] = textIn(leaf, "values"); });
    value.missing = textsIn(table.get("missing"), "missing");
  }

  TextPattern patternIn(const std::string& written, const toml::node& node, bool isChoice) {
    TextPattern pattern{written};
    for (std::string_view rest = written; !rest.empty();) {
      const bool doubled = rest.starts_with("{{") || rest.starts_with("}}");
      const bool isInput = !doubled && rest.starts_with('{');
      const std::size_t end = doubled ? 2 : rest.find_first_of("{}", 1);
      if (!doubled && (rest.starts_with('}') || (isInput && (end == rest.npos || end == 1 || rest[end] != '}')))) {
        refuse(node, fmt::format("the braces of \"{}\" don't pair up; write {{NAME}}, or {{{{ for a brace", written));
      }
      if (isInput) {
        pattern.parts.push_back({"", use(std::string(rest.substr(1, end - 1)), node, isChoice)});
      } else {
        pattern.parts.push_back({std::string(rest.substr(0, doubled ? 1 : end))});
      }
      rest.remove_prefix(isInput ? end + 1 : std::min(end, rest.size()));
    }
    return pattern;
  }

  InputMatch matchIn(const toml::node& node, std::string_view key, std::size_t input) {
    InputMatch match{input, expressionIn(node, key)};
    for (const auto& [name, number] : match.expression->NamedCapturingGroups()) {
      match.groups.emplace_back(number, inputNamed(name));
      groups_.insert(match.groups.back().second);
      allGroups_.insert(match.groups.back().second);
    }
    return match;
  }

  std::size_t inputNamed(const std::string& name) {
    std::vector<MappingInput>& inputs = mapping_.inputs;
    if (std::ranges::count(inputs, name, &MappingInput::name) == 0) inputs.push_back({name});
    return static_cast<std::size_t>(std::ranges::find(inputs, name, &MappingInput::name) - inputs.begin());
  }

  std::size_t use(const std::string& name, const toml::node& node, bool isChoice = false) {
    uses_.push_back({inputNamed(name), &node, isChoice, inherited_ ? std::nullopt : std::optional(groups_)});
    return uses_.back().input;
  }

  /// What no group gives has to come from the records, and a log's have nothing else.
  void checkUses() {
    for (const Use& use : uses_) {
      const std::set<std::size_t>& groups = use.groups ? *use.groups : allGroups_;
      if (use.input < kBuiltInInputs || groups.contains(use.input)) continue;
      MappingInput& input = mapping_.inputs[use.input];
      if (mapping_.format == Mapping::Format::Log) {
        Words names;
        for (const std::size_t group : groups) names.push_back(mapping_.inputs[group].name);
        refuse(*use.node, fmt::format("no regular expression here has a group (?P<{}>…); {}", input.name,
                                      hintAt(input.name, names, "named groups")));
      }
      input.isChoice = use.isChoice && (input.isChoice || !input.isNeeded);
      if (!std::exchange(input.isNeeded, true)) input.place = placeOf(*use.node);
    }
  }

  Layers layers_;
  Mapping& mapping_;
  std::set<std::size_t> lineGroups_;
  std::set<std::size_t> groups_;  ///< Those that the rule which is being read can use.
  std::set<std::size_t> allGroups_;
  bool inherited_ = false;  ///< What is being read stands in a top table.
  std::vector<Use> uses_;
  std::optional<std::string> takesAll_;  ///< The place of the first rule with no condition.
};

}  // namespace

const toml::node* lookUp(Layers layers, std::string_view key) {
  const auto layer = std::ranges::find_if(layers, [&](const toml::table& table) { return table.contains(key); });
  return layer == layers.end() ? nullptr : layer->get(key);
}

std::shared_ptr<const re2::RE2> expressionIn(const toml::node& node, std::string_view key) {
  const std::string text = textIn(node, key);
  auto expression = std::make_shared<const RE2>(text, RE2::Quiet);
  if (!expression->ok()) {
    const bool otherSyntax = text.find("(?<") != std::string::npos || text.find("(?=") != std::string::npos ||
                             text.find("(?!") != std::string::npos;
    refuse(node, fmt::format("this is no regular expression of RE2: {}{}", expression->error(),
                             otherSyntax ? "; a named group is (?P<NAME>…), and there is no looking around" : ""));
  }
  return expression;
}

Words ruleKeys() {
  Words keys = {"match", "when", "has", "also", "fields"};
  keys.insert(keys.end(), kEventParts.begin(), kEventParts.end());
  return keys;
}

void readRules(Layers layers, Mapping& mapping) { RuleReader(layers, mapping).readAll(); }

}  // namespace termos::mapping_file
