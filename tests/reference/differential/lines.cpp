#include "differential/lines.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "checker/shares.h"
#include "core/time.h"

namespace termos::reference {
namespace {

std::string realText(double real) {
  const std::string text = fmt::format("{}", real);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string toJson(const Value& value) {
  return value.kind == Value::Kind::Real ? realText(value.real) : canonical(value);
}

std::string toJson(const Event& event) {
  std::string line = fmt::format(R"({{"t":{},"event":"{}")", formatSeconds(event.time),
                                 kEventWords.at(static_cast<std::size_t>(event.kind)));
  if (event.kind != Event::Kind::Tick) line += fmt::format(R"(,"node":"{}")", event.node);
  if (event.peer) line += fmt::format(R"(,"peer":"{}")", *event.peer);
  if (event.kind == Event::Kind::Link) line += fmt::format(R"(,"label":"{}")", event.name);
  const bool isNamed = isMessageOrAction(event) || changesRow(event);
  if (isNamed) line += fmt::format(R"(,"name":"{}")", event.name);
  if (event.key) line += ",\"key\":" + toJson(*event.key);
  if (event.id) line += ",\"id\":" + toJson(*event.id);
  if (event.kind == Event::Kind::Position) {
    line += fmt::format(R"(,"x":{},"y":{},"z":{})", event.position[0], event.position[1], event.position[2]);
  }
  Lines fields;
  for (const auto& [name, value] : event.fields) fields.push_back(fmt::format("\"{}\":{}", name, toJson(value)));
  if (fields.empty()) return line + "}";
  return line + fmt::format(R"(,"{}":{{{}}}}})", isNamed ? "fields" : "attrs", fmt::join(fields, ","));
}

std::string indented(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  std::size_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('}')) --depth;
    result += std::string(2 * depth, ' ') + line + "\n";
    if (line.ends_with('{')) ++depth;
  }
  return result;
}

}  // namespace

std::string describeRoles(const std::string& scenario, const Cast& cast) {
  std::string text = scenario;
  for (const auto& [role, node] : cast) text += fmt::format(" {}={}", role, node);
  return text;
}

std::string describeVerdict(std::string_view outcome, std::string_view reason, Nanoseconds start, Nanoseconds time) {
  return fmt::format(" {} ({}) start={} t={}", outcome, reason, formatSeconds(start), formatSeconds(time));
}

std::string describeWindow(const std::string& configuration, Nanoseconds from, std::optional<Nanoseconds> to) {
  return fmt::format(" {}[{},{})", configuration, formatSeconds(from), to ? formatSeconds(*to) : "");
}

std::string describeValues(const Values& values) {
  std::string text;
  for (const auto& [name, value] : values) text += fmt::format(" ${}={}", name, canonical(value));
  return text;
}

std::string describeShare(const std::string& group, std::uint64_t pass, std::uint64_t fail) {
  return fmt::format("share of ({}): {} pass, {} fail", group, pass, fail);
}

std::string describeResults(const Checked& checked) {
  std::string text = checked.scenario->name.text + ":";
  for (const char* outcome : {"pass", "fail", "pending", "error"}) {
    text += fmt::format(" {} {},", std::ranges::count(checked.verdicts, outcome, &Verdict::outcome), outcome);
  }
  return text +
         fmt::format(" {} skipped writes{}", checked.skippedWrites.size(), isViolated(checked) ? ", violated" : "");
}

std::string describeCase(const Case& shown) {
  std::string text;
  for (const std::string& file : shown.files) text += "--- scenario file\n" + indented(file);
  text += "--- trace\n";
  for (const Event& event : shown.trace) text += toJson(event) + "\n";
  return text;
}

}  // namespace termos::reference
