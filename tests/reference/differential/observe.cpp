#include "differential/observe.h"

#include "checker/shares.h"
#include "core/crew.h"

namespace termos::reference {
namespace {

/// Its own inverse. It reverses the order of the ids, and turns some into integers.
std::string renamed(const std::string& node) {
  for (const auto& [one, other] : {std::pair("08", "zz"), {"u", "900"}, {"v", "55"}, {"w", "A"}}) {
    if (node == one) return other;
    if (node == other) return one;
  }
  return node;
}

Value renamed(Value value) {
  for (Value& member : value.members) member = renamed(member);
  const bool mayBeNode = value.kind == Value::Kind::Text || value.kind == Value::Kind::Integer;
  return mayBeNode ? makeText(renamed(asNode(value))) : value;
}

void rename(Trace& trace) {
  for (Event& event : trace) {
    event.node = renamed(event.node);
    if (event.peer) event.peer = renamed(*event.peer);
    if (event.key) event.key = renamed(*event.key);
    for (auto& [name, value] : event.fields) value = renamed(value);
  }
}

void meetBackwards(const Trace& trace, Symbols& symbols) {
  for (auto event = trace.rbegin(); event != trace.rend(); ++event) {
    if (event->kind != Event::Kind::Tick) symbols.internNode(termos::Value::text(event->node));
  }
}

class Observer : public ResultSink {
 public:
  Observer(std::span<const Scenario> scenarios, const Setup& setup) : scenarios_(scenarios), setup_(setup) {}

  Observed run(Trace trace) {
    if (hasOtherIds()) rename(trace);
    if (setup_.renamed) meetBackwards(trace, symbols_);
    Crew crew(3);
    EngineOptions options = setup_.options;
    if (setup_.threads) {
      options.crew = &crew;
      options.sharedFrom = 0;
    }
    Engine engine(scenarios_, symbols_, options, *this);
    const std::unique_ptr<EventSource> source = makeSource(trace, setup_.feed, symbols_);
    for (Batch batch; source->next(batch); handled_ = std::max(handled_, batch.promise)) engine.handle(batch);
    engine.finish(setup_.cutOff);
    observed_.tallies = engine.tallies();
    for (const Tally& tally : observed_.tallies) {
      addShares(tally);
      addSkippedWrites(tally);
    }
    return observed_;
  }

  void raise(const termos::Verdict& verdict) override {
    std::string line =
        roles(verdict.scenario, verdict.roles) +
        describeVerdict(spelling(verdict.outcome), spelling(verdict.reason), verdict.start, verdict.time);
    if (verdict.outcome == Outcome::Fail && verdict.witness) {
      for (const Witness::Window& window : verdict.witness->windows) {
        line += describeWindow(window.configuration, window.from, window.to);
      }
      line += values(verdict.witness->values);
    }
    if (verdict.waived) line += " waived: " + *verdict.waived;
    if (verdict.assertStart) line += " assert: " + formatSeconds(*verdict.assertStart) + values(verdict.values);
    observed_.results.push_back(line);
    // The other two outcomes may have had to wait for their match.
    if (verdict.outcome == Outcome::Error || verdict.outcome == Outcome::Inconclusive) return;
    if (verdict.time < latest_ || (verdict.reason != Reason::End && verdict.time <= handled_)) {
      observed_.untimely.push_back(line);
    }
    latest_ = verdict.time;
  }

  void found(const FoundMatch& match) override {
    const Scenario& scenario = scenarios_[match.scenario];
    std::string line = roles(match.scenario, match.roles);
    for (std::size_t stage = 0; stage < match.times.size(); ++stage) {
      line += describeWindow(scenario.configurations[scenario.sequence.at(stage).configuration].name,
                             match.times[stage], stage + 1 < match.times.size() ? match.times[stage + 1] : match.end);
    }
    observed_.results.push_back(line + values(match.values));
  }

 private:
  bool hasOtherIds() const { return setup_.renamed && !setup_.keepsIds; }
  Value original(termos::Value value) const { return hasOtherIds() ? renamed(imported(value)) : imported(value); }

  void addShares(const Tally& tally) {
    Lines& lines = observed_.shares.emplace_back();
    for (const termos::Share& share : tally.shares) {
      std::vector<Value> group;
      for (const OwnedValue& value : share.group) group.push_back(original(*value));
      lines.push_back(describeShare(groupName(group), share.pass, share.fail));
    }
  }

  void addSkippedWrites(const Tally& tally) {
    auto& skipped = observed_.skippedWrites.emplace_back();
    for (const HiddenError& error : tally.hiddenErrors) {
      if (error.effect != HiddenError::Effect::NoWrite) continue;
      skipped.push_back({{error.time, asNode(original(symbols_.node(error.node))), error.event}, error.count});
    }
  }

  std::string roles(std::size_t scenario, const std::vector<NodeId>& nodes) const {
    Cast cast;
    for (std::size_t role = 0; role < nodes.size(); ++role) {
      const bool bound = nodes[role] != NodeId::None;
      cast[scenarios_[scenario].roles.at(role)] = bound ? asNode(original(symbols_.node(nodes[role]))) : "?";
    }
    return describeRoles(scenarios_[scenario].name, cast);
  }

  std::string values(const std::vector<NamedValue>& named) const {
    Values values;
    for (const NamedValue& each : named) values[each.name] = original(*each.value);
    return describeValues(values);
  }

  std::span<const Scenario> scenarios_;
  const Setup& setup_;
  Symbols symbols_;
  Observed observed_;
  Time handled_ = kBeforeAll;  ///< The promise of the batches before the current one.
  Time latest_ = kBeforeAll;
};

}  // namespace

Observed observe(std::span<const Scenario> scenarios, Trace trace, const Setup& setup) {
  return Observer(scenarios, setup).run(std::move(trace));
}

}  // namespace termos::reference
