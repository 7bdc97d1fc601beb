#include "report/waivers.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "io/json_object.h"
#include "io/text.h"
#include "report/shares.h"

namespace termos {
namespace {

std::string fileOfWaiver(const Waiver& waiver) { return std::filesystem::path(waiver.path).filename().string(); }

/// The language has no escape for most control characters, nor for bytes that are not UTF-8.
bool hasLiteral(Value value) {
  if (value.kind() == Value::Kind::Set) return std::ranges::all_of(value.asSet(), hasLiteral);
  return value.kind() != Value::Kind::Text || printable(value.asText()) == value.asText();
}

/// A waiver's text, before and after its condition's end.
struct WaiverText {
  std::string head;
  std::string tail;
};

WaiverText writeWaiver(const Verdict& fail, const Scenario& scenario, const Symbols& symbols) {
  std::vector<std::string> equations;
  std::vector<std::string> unwritable;
  std::vector<std::string> unbound;
  const auto add = [&](const std::string& name, Value value) {
    if (hasLiteral(value)) {
      equations.push_back(name + " = " + formatValue(value));
    } else {
      unwritable.push_back(name);
    }
  };
  for (std::size_t role = 0; role < fail.roles.size(); ++role) {
    if (fail.roles[role] == NodeId::None) {
      unbound.push_back(scenario.roles[role]);
    } else {
      add(scenario.roles[role], symbols.node(fail.roles[role]));
    }
  }
  if (fail.witness) {
    for (const NamedValue& named : fail.witness->values) add('$' + named.name, *named.value);
    for (const std::string& name : scenario.variables) {
      if (std::ranges::count(fail.witness->values, name, &NamedValue::name) == 0) unbound.push_back('$' + name);
    }
  }
  WaiverText text{"waive " + scenario.name, fmt::format(" \"first seen at t={}\"", formatSeconds(fail.time))};
  if (!equations.empty()) text.head += fmt::format(" where {}", fmt::join(equations, " and "));
  if (!unwritable.empty()) {
    text.tail += fmt::format("  # for any {}, whose value has a control character", fmt::join(unwritable, " and "));
  }
  if (!unbound.empty()) {
    text.tail += fmt::format("  # for any {}, which this run had not bound", fmt::join(unbound, " and "));
  }
  return text;
}

}  // namespace

std::string describeWaiver(const Waiver& waiver) {
  return fmt::format("\"{}\" ({}:{})", waiver.reason, fileOfWaiver(waiver), waiver.line);
}

std::vector<std::string> waiverLines(const Scenario& scenario, const Tally& tally) {
  std::vector<std::string> lines;
  for (std::size_t waiver = 0; waiver < scenario.waivers.size(); ++waiver) {
    if (waivedBy(waiver, tally) == 0) continue;
    lines.push_back(
        printable(fmt::format("{}: {} waived by {}", scenario.name, counted(waivedBy(waiver, tally), "fail"),
                              describeWaiver(scenario.waivers[waiver]))));
  }
  return lines;
}

std::string waiversJson(const Scenario& scenario, const Tally& tally) {
  std::string json;
  std::size_t number = 0;
  appendJsonList(json, "[]", scenario.waivers, [&](const Waiver& waiver) {
    json += JsonObject()
                .text("reason", waiver.reason)
                .text("file", fileOfWaiver(waiver))
                .number("line", waiver.line)
                .number("waived", waivedBy(number++, tally))
                .done();
  });
  return json;
}

std::string waiverFor(const Verdict& fail, const Scenario& scenario, const Symbols& symbols) {
  const WaiverText text = writeWaiver(fail, scenario, symbols);
  return text.head + text.tail;
}

void WaiverFile::add(const Verdict& fail) {
  constexpr std::size_t kMostOfAScenario = 1000;
  Section& section = sections_[fail.scenario];
  const WaiverText text = writeWaiver(fail, scenarios_[fail.scenario], symbols_);
  if (section.heads.contains(text.head)) return;
  if (section.heads.size() == kMostOfAScenario) {
    ++section.leftOut;
    return;
  }
  section.heads.insert(text.head);
  section.text += text.head + text.tail + '\n';
}

std::string WaiverFile::text(std::span<const Tally> tallies) const {
  std::string text;
  for (std::size_t i = 0; i < scenarios_.size(); ++i) {
    if (violationsOf(scenarios_[i], tallies[i]) == 0) continue;
    text += sections_[i].text;
    if (sections_[i].leftOut == 0) continue;
    text += fmt::format("# {} of {} would need other waivers. Widen one of those above instead.\n",
                        counted(sections_[i].leftOut, "more fail"), scenarios_[i].name);
  }
  return text;
}

}  // namespace termos
