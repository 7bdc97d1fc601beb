#include "report/result_lines.h"

#include "io/json.h"

namespace termos {
namespace {

void appendOptionalTime(std::string& out, std::optional<Time> time) {
  appendJsonValue(out, time ? Value::duration(*time) : Value());
}

void appendValues(std::string& out, const std::vector<NamedValue>& values) {
  appendJsonList(out, "{}", values, [&](const NamedValue& named) {
    appendJsonString(out, named.name);
    appendJsonValue(out += ':', *named.value);
  });
}

/// Leaves the object open.
void openQuote(std::string& out, const Quote& quote) {
  appendJsonValue(out += "{\"line\":", Value::integer(quote.line));
  appendJsonString(out += ",\"text\":", quote.text);
}

void appendQuote(std::string& out, const Quote& quote) {
  openQuote(out, quote);
  out += '}';
}

void appendHistory(std::string& out, const Witness& witness, const Symbols& symbols) {
  appendJsonList(out += "\"windows\":", "[]", witness.windows, [&](const Witness::Window& window) {
    out += "{\"config\":" + (window.configuration.empty() ? "null" : jsonString(window.configuration));
    appendSeconds(out += ",\"from\":", window.from);
    appendOptionalTime(out += ",\"to\":", window.to);
    out += '}';
  });
  appendValues(out += ",\"values\":", witness.values);
  appendJsonList(out += ",\"taken\":", "[]", witness.taken, [&](const Witness::TakenStep& step) {
    openQuote(out, step.statement);
    appendSeconds(out += ",\"t\":", step.time);
    if (step.event) appendJsonEvent(out += ",\"event\":", *step.event, symbols);
    out += '}';
  });
}

void appendParts(std::string& out, const std::vector<NamedValue>& parts) {
  appendJsonList(out, "[]", parts, [&](const NamedValue& part) {
    appendJsonString(out += "{\"text\":", part.name);
    appendJsonValue(out += ",\"value\":", *part.value);
    out += '}';
  });
}

void appendPaths(std::string& out, const std::vector<Witness::Path>& paths) {
  appendJsonList(out, "[]", paths, [&](const Witness::Path& path) {
    appendJsonString(out += "{\"text\":", path.text);
    appendJsonList(out += ",\"nodes\":", "[]", path.nodes,
                   [&](const OwnedValue& node) { appendJsonString(out, formatNodeId(*node)); });
    out += '}';
  });
}

void appendAwaited(std::string& out, const std::vector<Quote>& awaited, const std::optional<Quote>& cause) {
  appendJsonList(out += ",\"awaited\":", "[]", awaited, [&](const Quote& quote) { appendQuote(out, quote); });
  if (cause) appendQuote(out += ",\"cause\":", *cause);
}

void appendWitness(std::string& out, const Witness& witness, const Symbols& symbols) {
  appendHistory(out += '{', witness, symbols);
  appendAwaited(out, witness.awaited, witness.cause);
  if (!witness.parts.empty()) appendParts(out += ",\"parts\":", witness.parts);
  if (!witness.state.empty()) appendParts(out += ",\"state\":", witness.state);
  if (!witness.paths.empty()) appendPaths(out += ",\"paths\":", witness.paths);
  if (!witness.detail.empty()) appendJsonString(out += ",\"detail\":", witness.detail);
  if (witness.event) appendJsonEvent(out += ",\"event\":", *witness.event, symbols);
  out += '}';
}

}  // namespace

ResultLines::ResultLines(std::span<const Scenario> scenarios, const Symbols& symbols) : symbols_(symbols) {
  for (const Scenario& scenario : scenarios) {
    ScenarioParts& parts = scenarios_.emplace_back();
    parts.opening = "{\"scenario\":" + jsonString(scenario.name);
    for (const std::string& role : scenario.roles) {
      parts.roleKeys.push_back((parts.roleKeys.empty() ? ",\"roles\":{" : ",") + jsonString(role) + ':');
    }
  }
}

void ResultLines::append(std::string& out, const Verdict& verdict) {
  appendRoles(out += headOf(verdict), verdict.scenario, verdict.roles);
  if (!mark_.empty()) out += mark_;
  if (verdict.waived) appendJsonString(out += ",\"waived\":", *verdict.waived);
  if (verdict.outcome == Outcome::Inconclusive) appendAwaited(out, verdict.awaited, verdict.cause);
  if (verdict.assertStart) {
    appendSeconds(out += ",\"assert_start\":", *verdict.assertStart);
    appendValues(out += ",\"values\":", verdict.values);
  }
  // The witnesses of other outcomes are samples, which must not make the lines depend on who else is looking.
  if (verdict.witness && (verdict.outcome == Outcome::Fail || verdict.outcome == Outcome::Error)) {
    appendWitness(out += ",\"witness\":", *verdict.witness, symbols_);
  }
  (out += '}') += '\n';
}

void ResultLines::append(std::string& out, const FoundMatch& match) {
  appendRoles(out += scenarios_[match.scenario].opening, match.scenario, match.roles);
  appendJsonList(out += ",\"times\":", "[]", match.times, [&](Time time) { appendSeconds(out, time); });
  appendOptionalTime(out += ",\"end\":", match.end);
  appendValues(out += ",\"values\":", match.values);
  out += "}\n";
}

void ResultLines::markEarlyEnd(const std::string& source) { mark_ = ",\"after_end_of\":" + jsonString(source); }

const std::string& ResultLines::headOf(const Verdict& verdict) {
  ScenarioParts& parts = scenarios_[verdict.scenario];
  const std::pair kind(verdict.outcome, verdict.reason);
  const std::pair times(verdict.start, verdict.time);
  if (parts.head.empty() || parts.kind != kind) {
    parts.kind = kind;
    parts.head.assign(parts.opening).append(R"(,"verdict":")").append(spelling(verdict.outcome));
    parts.head.append(R"(","reason":")").append(spelling(verdict.reason)).append(R"(","start":)");
    parts.startAt = parts.head.size();
  } else if (parts.times == times) {
    return parts.head;
  }
  parts.times = times;
  parts.head.resize(parts.startAt);
  appendSeconds(parts.head, verdict.start);
  appendSeconds(parts.head += ",\"t\":", verdict.time);
  return parts.head;
}

void ResultLines::appendRoles(std::string& out, std::size_t scenario, std::span<const NodeId> roles) {
  for (std::size_t role = 0; role < roles.size(); ++role) {
    out += scenarios_[scenario].roleKeys[role];
    if (roles[role] == NodeId::None) {
      out += "null";
      continue;
    }
    const std::size_t node = indexOf(roles[role]);
    if (node >= nodes_.size()) nodes_.resize(node + 1);
    if (nodes_[node].empty()) appendJsonString(nodes_[node], formatNodeId(symbols_.node(roles[role])));
    out += nodes_[node];
  }
  out += '}';
}

}  // namespace termos
