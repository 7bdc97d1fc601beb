#include "graphseq/facts.h"

namespace termos {

FactTable::FactTable(const FactPlan& plan, std::size_t roleCount) : plan_(plan), subject_(roleCount, 0) {}

Value FactTable::compute(Node node, const Nodes& nodes, Evaluator& evaluator) {
  if (!nodes.isPresent(node)) return {};
  if (plan_.kind == FactPlan::Kind::Attribute) return nodes.attribute(node, plan_.attribute);
  subject_.nodes[plan_.role] = node;
  const bool holds = plan_.kind == FactPlan::Kind::Presence || evaluator.test(plan_.formula, {subject_}) == true;
  return holds ? Value::boolean(true) : Value();
}

void FactTable::refresh(const Nodes& nodes, Evaluator& evaluator) {
  if (entries_.size() < nodes.count()) entries_.resize(nodes.count());
  const unsigned relevant = Nodes::kPresence | (plan_.kind == FactPlan::Kind::Presence ? 0 : Nodes::kAttributes) |
                            (plan_.readsPosition ? Nodes::kPosition : 0);
  for (const Node node : nodes.changed()) {
    if ((nodes.changes(node) & relevant) == 0) continue;
    Entry& entry = entries_[indexOf(node)];
    const Value value = compute(node, nodes, evaluator);
    if (value == *entry.before) continue;
    entry.now = OwnedValue(value);
    changed_.push_back(node);
    if (entry.before->isMissing()) {
      entry.member = static_cast<std::uint32_t>(members_.size());
      members_.push_back(node);
    }
  }
}

void FactTable::commit(Time time) {
  for (const Node node : changed_) {
    Entry& entry = entries_[indexOf(node)];
    entry.before = entry.now;
    entry.since = time;
    if (!entry.now->isMissing()) continue;
    members_[entry.member] = members_.back();
    entries_[indexOf(members_.back())].member = entry.member;
    members_.pop_back();
  }
  changed_.clear();
}

}  // namespace termos
