#include "traces/mapping/records.h"

#include <absl/container/inlined_vector.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "io/text.h"

namespace termos {
namespace {

/// Of a field that tshark found several times.
std::string_view firstMemberOf(std::string_view text) {
  return text.starts_with(kMemberMark) ? text : text.substr(0, text.find(kMemberMark));
}

/// 2, 2.0 and 0x02 are one number, and a program may print true as 1.
bool meanTheSame(std::string_view given, std::string_view wanted) {
  if (given == wanted) return true;
  const auto meaning = [](std::string_view text) {
    const Value value = plainValueOf(text);
    return value.kind() == Value::Kind::Boolean ? Value::integer(value.asBoolean() ? 1 : 0) : value;
  };
  return !given.empty() && meaning(given) == meaning(wanted);
}

bool countsAsMissing(const MappedValue& value, std::string_view given) {
  return std::ranges::any_of(value.missing, [&](const std::string& text) { return meanTheSame(given, text); });
}

}  // namespace

bool isCodeWithE(std::string_view text) {
  return text.find_first_of("eE") != std::string_view::npos && text.find_first_of(".+-") == std::string_view::npos &&
         text.find_first_not_of("0123456789eE") == std::string_view::npos;
}

std::int64_t hexNumberOf(std::string_view what, std::string_view text) {
  const auto number = parseInteger(text.substr(text.starts_with("0x") || text.starts_with("0X") ? 2 : 0), 16);
  if (!number) refuseText(what, text, "a number in base 16, of at most 63 bits");
  return *number;
}

Value plainValueOf(std::string_view text) {
  if (isCodeWithE(text)) return Value::text(text);
  if (equalIgnoringCase(text, "true") || equalIgnoringCase(text, "false")) return Value::boolean(text.size() == 4);
  if (text.starts_with("0x") || text.starts_with("0X")) {
    if (const auto number = parseInteger(text.substr(2), 16)) return Value::integer(*number);
  }
  // Without a point or an exponent, text says best what it is: 007 and twenty digits are codes.
  const std::optional<double> number = parseNumber(text);
  if (number && text.find_first_of(".eE") != std::string_view::npos) return Value::real(*number);
  return Value::text(number && text.starts_with('+') ? text.substr(1) : text);
}

std::string_view Taken::part(EventPart wanted) const {
  if (!rule->gives(wanted)) return {};
  const auto before = std::span(rule->parts).first(indexOf(wanted));
  return texts[static_cast<std::size_t>(
      std::ranges::count_if(before, [](const MappedValue& value) { return !value.choices.empty(); }))];
}

bool applyMatch(const InputMatch& match, Texts& record) {
  const std::string_view text = record[match.input];
  absl::InlinedVector<re2::StringPiece, 16> found(
      static_cast<std::size_t>(match.expression->NumberOfCapturingGroups()) + 1);
  if (!match.expression->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, found.data(),
                               static_cast<int>(found.size()))) {
    return false;
  }
  for (const auto& [number, input] : match.groups) {
    const re2::StringPiece group = found[static_cast<std::size_t>(number)];
    record[input] = trimmed({group.data(), group.size()});
  }
  return true;
}

bool RecordSorter::take(const Texts& record, RecordPlace place) {
  bool taken = false;
  for (const MappingRule& rule : mapping_.rules) {
    if (taken && !rule.also) continue;
    inputs_ = record;
    if (!fits(rule)) continue;
    keep(rule, place);
    taken = true;
  }
  const Texts& shown = mapping_.format == Mapping::Format::Log && taken ? inputs_ : record;
  for (std::size_t i = 0; i < shown.size(); ++i) seen_[i] = seen_[i] || !shown[i].empty();
  return taken;
}

void RecordSorter::forgetTaken() {
  taken_.clear();
  texts_.reset();
}

bool RecordSorter::fits(const MappingRule& rule) {
  const auto holds = [&](const MappingRule::Equality& equality) {
    const std::string_view given = firstMemberOf(inputs_[equality.input]);
    return std::ranges::any_of(equality.texts, [&](const std::string& text) { return meanTheSame(given, text); });
  };
  return std::ranges::all_of(rule.matches, [&](const InputMatch& match) { return applyMatch(match, inputs_); }) &&
         std::ranges::all_of(rule.when, holds) &&
         std::ranges::all_of(rule.has, [&](std::size_t input) { return hasInput(rule, input); });
}

/// Not if a value of the rule that is just this input says that its text counts as missing.
bool RecordSorter::hasInput(const MappingRule& rule, std::size_t input) const {
  const auto isIt = [&](const TextPattern& choice) {
    return choice.parts.size() == 1 && choice.parts[0].input == input;
  };
  const auto lacksIt = [&](const MappedValue& value) {
    return countsAsMissing(value, firstMemberOf(inputs_[input])) && std::ranges::any_of(value.choices, isIt);
  };
  return !inputs_[input].empty() && std::ranges::none_of(rule.parts, lacksIt) &&
         std::ranges::none_of(rule.fields, [&](const auto& field) { return lacksIt(field.second); });
}

/// For a part with as = "hex". An id or a key is left to be read as a field is.
std::string_view RecordSorter::inBaseTen(EventPart part, std::string_view text) {
  if (text.empty() || part == EventPart::Id || part == EventPart::Key) return text;
  if (part == EventPart::Peer) {
    if (mapping_.nodes.isBroadcast(text)) return text;
    if (const std::string marked = fmt::format("0x{}", text); mapping_.nodes.isBroadcast(marked))
      return joined_ = marked;
  }
  return joined_ = std::to_string(hexNumberOf(fmt::format("the {}", kEventParts[indexOf(part)]), text));
}

void RecordSorter::keep(const MappingRule& rule, RecordPlace place) {
  const TextPattern* chosen = nullptr;
  const std::string_view word = textOf(rule[EventPart::Event], chosen);
  if (word == kSkipWord) return;
  const std::optional<EventKind> kind = eventKindNamed(word);
  if (!kind) {
    throw Error(fmt::format(
        R"("{0}" is no kind of event; say what it means, as in event = {{ from = "{1}", values = {{ "{0}" = "send" }} }}, or "skip" ({2}))",
        shortened(printable(word), 40), rule[EventPart::Event].choices.front().written, rule[EventPart::Event].place));
  }
  Taken taken{.rule = &rule, .place = place, .kind = *kind};
  const auto given = std::ranges::count_if(rule.parts, [](const MappedValue& value) { return !value.choices.empty(); });
  const std::span<std::string_view> texts =
      texts_.allocate<std::string_view>(static_cast<std::size_t>(given) + rule.fields.size());
  auto next = texts.begin();
  for (std::size_t i = 0; i < rule.parts.size(); ++i) {
    const auto part = static_cast<EventPart>(i);
    if (!rule.gives(part)) continue;
    const std::string_view text = textOf(rule[part], part == EventPart::Time ? taken.time : chosen);
    *next++ = texts_.copy(rule[part].as == MappedValue::As::Hex ? inBaseTen(part, text) : text);
  }
  for (const auto& [name, value] : rule.fields) *next++ = texts_.copy(textOf(value, chosen));
  taken.texts = texts;
  for (const EventPart part : partsNeededBy(*kind)) {
    if (!taken.part(part).empty()) continue;
    throw Error(fmt::format(
        "the {} of this {} is missing ({}); has = [\"NAME\"] keeps a rule to the records that have an input",
        kEventParts[indexOf(part)], spelling(*kind), rule.gives(part) ? rule[part].place : rule.place));
  }
  taken_.push_back(taken);
}

std::string_view RecordSorter::textOf(const MappedValue& value, const TextPattern*& chosen) {
  for (const TextPattern& choice : value.choices) {
    const auto isThere = [&](const TextPattern::Part& part) { return !part.input || !inputs_[*part.input].empty(); };
    if (!std::ranges::all_of(choice.parts, isThere)) continue;
    joined_.clear();
    for (const TextPattern::Part& part : choice.parts) {
      joined_ += !part.input ? part.text : value.split ? inputs_[*part.input] : firstMemberOf(inputs_[*part.input]);
    }
    if (countsAsMissing(value, joined_)) continue;
    chosen = &choice;
    const auto meant =
        std::ranges::find_if(value.values, [&](const auto& entry) { return meanTheSame(joined_, entry.first); });
    return meant == value.values.end() ? joined_ : meant->second;
  }
  return {};
}

}  // namespace termos
