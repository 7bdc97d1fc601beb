#include "report/alert.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "io/json.h"
#include "io/text.h"
#include "report/awaited.h"

namespace termos {
namespace {

constexpr std::size_t kLongestLine = 400;
constexpr std::size_t kLongestValue = 60;

std::string brief(Value value) { return shortened(formatValue(value), kLongestValue); }

std::string nodeName(NodeId node, const Symbols& symbols) {
  return node == NodeId::None ? "?" : shortened(formatNodeId(symbols.node(node)), kLongestValue);
}

}  // namespace

std::string describeStepEvent(const Event& event, const Symbols& symbols) {
  constexpr std::array<std::string_view, kAwaitedKinds.size()> kVerbs = {"sends", "receives", "does", "updates",
                                                                         "updates"};
  std::vector<std::string> fields;
  for (const Field& field : event.fields) {
    if (isRepeatedKey(field, event, symbols)) continue;
    fields.push_back(fmt::format("{} = {}", symbols.name(field.name), brief(field.value)));
  }
  std::string text = fmt::format("{} {} {}", nodeName(event.node, symbols), kVerbs.at(placeAmongAwaited(event.kind)),
                                 symbols.name(event.name));
  if (event.kind == EventKind::RowUpdate) text += fmt::format("[{}]", brief(event.id));
  if (!fields.empty()) text += fmt::format("({})", fmt::join(fields, ", "));
  if (event.peer == NodeId::None) return text;
  return text + (event.kind == EventKind::Receive ? " from " : " to ") + nodeName(event.peer, symbols);
}

namespace {

class Explanation {
 public:
  Explanation(const Verdict& verdict, const Witness& witness, const Scenario& scenario, const Symbols& symbols)
      : verdict_(verdict), witness_(witness), scenario_(scenario), symbols_(symbols) {
    tellHistory();
    tellEnd();
    tellEvidence();
    tellExpectation();
  }

  std::vector<std::string> lines() const {
    std::size_t width = 0;
    for (const auto& [label, text] : rows_) width = std::max(width, label.size());
    std::vector<std::string> lines;
    lines.reserve(rows_.size());
    for (const auto& [label, text] : rows_) lines.push_back(fmt::format("{:{}}  {}", label, width, text));
    return lines;
  }

 private:
  void at(Time time, std::string text) { rows_.emplace_back("t=" + formatSeconds(time), std::move(text)); }

  std::string cite(const Quote& quote) const {
    const std::string file = scenario_.file ? std::filesystem::path(scenario_.file->path).filename().string() : "";
    return fmt::format("`{}` ({}:{})", quote.text, file, quote.line);
  }

  std::string cause(std::string_view otherwise) const {
    return witness_.cause ? cite(*witness_.cause) : std::string(otherwise);
  }

  /// The windows and the events taken, with the middle of a long story left out.
  void tellHistory() {
    constexpr std::ptrdiff_t kFirst = 3;
    constexpr std::ptrdiff_t kLast = 3;
    std::vector<std::pair<Time, std::string>> story;
    for (const Witness::Window& window : witness_.windows) {
      if (!window.configuration.empty()) story.emplace_back(window.from, window.configuration + " begins to hold");
    }
    for (const Witness::TakenStep& step : witness_.taken) {
      if (step.event) story.emplace_back(step.time, describeStepEvent(*step.event, symbols_));
    }
    std::ranges::stable_sort(story, {}, &std::pair<Time, std::string>::first);
    for (auto& [time, text] : story) at(time, std::move(text));
    if (const std::ptrdiff_t hidden = std::ssize(rows_) - kFirst - kLast; hidden > 1) {
      rows_.erase(rows_.begin() + kFirst + 1, rows_.end() - kLast);
      rows_[kFirst] = {"…", fmt::format("{} more steps", hidden)};
    }
  }

  void tellEnd() {
    if (witness_.event) at(verdict_.time, describeStepEvent(*witness_.event, symbols_));
    switch (verdict_.reason) {
      case Reason::Deadline:
        at(verdict_.time, cause("the deadline") + " runs out");
        break;
      case Reason::Change:
        at(verdict_.time,
           endedByLeaving(verdict_) ? "a node of the run leaves" : cause("the configuration") + " stops holding");
        break;
      case Reason::End:
        at(verdict_.time, "the input ends");
        break;
      case Reason::Expression:
        at(verdict_.time, fmt::format("cannot evaluate {}: {}", cause("an expression"), witness_.detail));
        break;
      default:
        break;
    }
  }

  /// The state as the run ended, in lines that fit a terminal.
  void tellEvidence() {
    constexpr std::size_t kWrapAt = 100;
    std::vector<std::string> lines;
    for (const NamedValue& named : stateBesidePaths(witness_)) {
      const std::string fact = fmt::format("{} is {}", named.name, brief(*named.value));
      if (lines.empty() || lines.back().size() + fact.size() > kWrapAt) {
        lines.push_back(fact);
      } else {
        lines.back() += ", " + fact;
      }
    }
    for (const Witness::Path& path : witness_.paths) {
      lines.push_back(fmt::format("{} goes {}", shortened(path.text, kLongestValue), describePath(path)));
    }
    for (std::string& line : lines) at(verdict_.time, std::move(line));
  }

  void tellExpectation() {
    if (verdict_.reason == Reason::Check && scenario_.kind == ScenarioKind::Negative) {
      rows_.emplace_back("expected", "that this never happens: " + cause("`assert false`"));
    } else if (verdict_.reason == Reason::Check) {
      rows_.emplace_back("expected", cause("a check to hold"));
      tellValues("but", "", witness_.parts);
    } else if (verdict_.reason == Reason::Forbidden) {
      rows_.emplace_back("expected", "no such event, by " + cause("the scenario"));
      tellAwaited("awaiting");
    } else if (verdict_.reason == Reason::Ambiguous) {
      rows_.emplace_back("ambiguous", "two steps accept this event; give them patterns that tell them apart");
      tellAwaited("awaiting");
    } else if (verdict_.reason != Reason::Expression) {
      tellAwaited("expected");
    }
    tellValues("with", "$", witness_.values);
  }

  void tellAwaited(const char* label) {
    constexpr std::size_t kShown = 4;
    const std::vector<Quote>& awaited = witness_.awaited;
    const std::vector<Joint> joints = jointsOf(scenario_, awaited);
    for (std::size_t i = 0; i < std::min(awaited.size(), kShown); ++i) {
      rows_.emplace_back(i == 0 ? label : joints[i].word, joints[i].opens + cite(awaited[i]) + joints[i].closes);
    }
    if (awaited.size() > kShown)
      rows_.emplace_back("", fmt::format("{} {} more", joints[kShown].word, awaited.size() - kShown));
  }

  void tellValues(const char* label, std::string_view prefix, const std::vector<NamedValue>& values) {
    std::vector<std::string> parts;
    parts.reserve(values.size());
    for (const NamedValue& named : values)
      parts.push_back(fmt::format("{}{} is {}", prefix, named.name, brief(*named.value)));
    if (!parts.empty()) rows_.emplace_back(label, fmt::to_string(fmt::join(parts, ", ")));
  }

  const Verdict& verdict_;
  const Witness& witness_;
  const Scenario& scenario_;
  const Symbols& symbols_;
  std::vector<std::pair<std::string, std::string>> rows_;
};

}  // namespace

std::string describePath(const Witness::Path& path) {
  constexpr std::ptrdiff_t kAtEachEnd = 8;
  constexpr std::size_t kLongestId = 20;
  std::vector<std::string> nodes;
  nodes.reserve(path.nodes.size());
  for (const OwnedValue& node : path.nodes) nodes.push_back(shortened(formatNodeId(*node), kLongestId));
  if (nodes.size() < 2) return nodes.empty() ? "nowhere" : "nowhere from " + nodes.front();
  if (const std::ptrdiff_t hidden = std::ssize(nodes) - 2 * kAtEachEnd; hidden > 1) {
    nodes.erase(nodes.begin() + kAtEachEnd + 1, nodes.end() - kAtEachEnd);
    nodes[kAtEachEnd] = fmt::format("({} more)", hidden);
  }
  return fmt::to_string(fmt::join(nodes, " → "));
}

std::vector<NamedValue> stateBesidePaths(const Witness& witness) {
  std::vector<NamedValue> state = witness.state;
  for (const Witness::Path& path : witness.paths) {
    std::vector<Value> reached;
    for (std::size_t i = 1; i < path.nodes.size(); ++i) reached.push_back(*path.nodes[i]);
    const Value set = Value::set(reached);
    std::erase_if(state, [&](const NamedValue& named) { return named.name == path.text && *named.value == set; });
  }
  return state;
}

std::string alertTitle(const Verdict& verdict, const Scenario& scenario, const Symbols& symbols) {
  std::vector<std::string> roles;
  for (std::size_t role = 0; role < verdict.roles.size(); ++role) {
    roles.push_back(fmt::format("{} = {}", scenario.roles[role], nodeName(verdict.roles[role], symbols)));
  }
  return printable(fmt::format("{} at t={} ({}): {}", scenario.name, formatSeconds(verdict.time),
                               spelling(verdict.reason), fmt::join(roles, ", ")));
}

Alert explain(const Verdict& verdict, const Scenario& scenario, const Symbols& symbols) {
  Alert alert{alertTitle(verdict, scenario, symbols)};
  if (verdict.witness) alert.details = Explanation(verdict, *verdict.witness, scenario, symbols).lines();
  if (!scenario.description.empty()) alert.details.insert(alert.details.begin(), '"' + scenario.description + '"');
  for (std::string& line : alert.details) line = shortened(printable(line), kLongestLine);
  return alert;
}

}  // namespace termos
