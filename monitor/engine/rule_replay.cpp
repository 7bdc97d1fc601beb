#include "engine/rule_replay.h"

#include <algorithm>
#include <deque>
#include <map>

#include "engine/file_rules.h"

namespace termos {

class RuleReplay::Implementation {
 public:
  Implementation(std::span<const Scenario> scenarios, Symbols& symbols, std::string node,
                 std::function<void(const RuleWrite&)> tell)
      : symbols_(symbols), id_(std::move(node)), tell_(std::move(tell)), state_(symbols) {
    for (const Scenario& scenario : scenarios) {
      const auto areOwn = [&](const FileRules& rules) { return rules.areOf(scenario); };
      if (!scenario.rules || std::ranges::any_of(rules_, areOwn)) continue;
      for (const RulePlan& plan : rules_.emplace_back(0, scenario, symbols, state_, gauge_).plans()) {
        watch(plan, scenario);
      }
    }
  }

  void handle(std::span<const Event> instant) {
    keepPromise(instant.front().time - 1);
    handleInstant(instant.front().time, instant);
  }

  void keepPromise(Time time) {
    for (std::optional<Time> due = nextWrite(rules_); due && *due <= time; due = nextWrite(rules_))
      handleInstant(*due, {});
  }

 private:
  /// By the private name of each, the first scenario of the file that writes it.
  using Watched = std::map<NameId, const Scenario*>;

  void watch(const RulePlan& plan, const Scenario& first) {
    if (plan.table != NameId::None) {
      tables_.emplace(plan.table, &first);
      return;
    }
    for (const RulePlan::Written& written : plan.values) {
      state_.nodes().keepAttribute(written.name);
      attributes_.emplace(written.name, &first);
    }
  }

  // In the engine's order.
  void handleInstant(Time time, std::span<const Event> events) {
    for (FileRules& rules : rules_) rules.written().applyDue(time);
    if (!state_.apply(events).empty()) {
      for (FileRules& rules : rules_) rules.written().followPresence();
      for (FileRules& rules : rules_) rules.update(time);
      tellChanges(time);
      state_.commit(time);
      for (FileRules& rules : rules_) rules.routeUpdates();
    }
    for (const Event& event : events) {
      if (!isStepEvent(event.kind)) continue;
      const Node node = state_.nodes().find(event.node);
      if (!state_.nodes().isPresent(node)) continue;
      for (FileRules& rules : rules_) rules.route(event, node);
    }
  }

  void tellChanges(Time time) {
    const Nodes& nodes = state_.nodes();
    for (; node_ == Node::None && examined_ < nodes.count(); ++examined_) {
      if (formatNodeId(nodes.idValue(static_cast<Node>(examined_))) == id_) node_ = static_cast<Node>(examined_);
    }
    if (node_ == Node::None) return;
    for (const auto& [name, first] : attributes_) {
      if ((nodes.changedAttributes(node_) & nodes.bitOf(name)) == 0) continue;
      const Field field{name, nodes.attribute(node_, name)};
      RuleWrite write{time, first, Names::plain(symbols_.name(name))};
      if (nodes.isPresent(node_) && !field.value.isMissing()) write.fields = std::span(&field, 1);
      tell_(write);
    }
    for (const auto& [name, first] : tables_) {
      for (const RowChange& change : state_.tables().find(name)->changes()) {
        if (change.row->node != node_) continue;
        std::vector<Field> fields;
        for (const Nodes::Attribute& field : change.row->fields) fields.push_back({field.name, *field.value});
        RuleWrite write{time, first, Names::plain(symbols_.name(name)), *change.row->key};
        if (change.row->exists) write.fields = fields;
        tell_(write);
      }
    }
  }

  const Symbols& symbols_;
  std::string id_;
  std::function<void(const RuleWrite&)> tell_;
  EngineGauge gauge_;
  State state_;
  std::deque<FileRules> rules_;
  Watched attributes_;
  Watched tables_;
  Node node_ = Node::None;
  std::size_t examined_ = 0;  ///< How many nodes have been compared with `id_`.
};

RuleReplay::RuleReplay(std::span<const Scenario> scenarios, Symbols& symbols, std::string node,
                       std::function<void(const RuleWrite&)> tell)
    : implementation_(std::make_unique<Implementation>(scenarios, symbols, std::move(node), std::move(tell))) {}
RuleReplay::~RuleReplay() = default;

void RuleReplay::handle(std::span<const Event> instant) { implementation_->handle(instant); }
void RuleReplay::keepPromise(Time time) { implementation_->keepPromise(time); }

}  // namespace termos
