// A fact is kept for every node, with its value before the instant and after it, and the date of the older value. An
// instant computes only the entries whose inputs it changed.
//
// A search also needs the nodes that have the fact (`members_`), and for a look-up those that have one value of it
// (`byValue_`). It may ask about either side of the instant, so a node whose value changed is listed under both until
// the commit. Each entry knows its places in these lists, so it leaves them in constant time.

#include "graphseq/facts.h"

namespace termos {

FactTable::FactTable(const FactPlan& plan, std::size_t roleCount, const World& world)
    : plan_(plan), nodes_(world.nodes), watch_(plan.reads, world), shortcut_(plan.formula), subject_(roleCount, 0) {}

void FactTable::refresh(Evaluator& evaluator, std::span<const FactTable> tables) {
  if (entries_.size() < nodes_.count()) entries_.resize(nodes_.count());
  if (plan_.kind == FactPlan::Kind::Attribute) keys_.resize(entries_.size());
  if (indexed_) places_.resize(entries_.size());
  watch_.refresh();
  due_.clear();
  if (!plan_.isOfAll()) {
    for (const ChangeWatch::Reader reader : watch_.readers()) due_.push_back(static_cast<Node>(reader));
  } else if (!askedForAll_ || !watch_.readers().empty()) {
    const std::optional<bool> holds = evaluator.test(plan_.formula, {subject_});
    watch_.note(evaluator.cellsRead(), 0, [](ChangeWatch::Reader) { return true; });
    if (std::exchange(holdsForAll_, holds) != holds) due_.assign(nodes_.present().begin(), nodes_.present().end());
    askedForAll_ = true;
  }
  // A node may be in both lists, and must be computed only once.
  for (const Node node : due_) entries_[indexOf(node)].due = true;
  for (const Node node : watch_.changedNodes()) {
    if (!entries_[indexOf(node)].due) recompute(node, evaluator, tables);
  }
  for (const Node node : due_) {
    entries_[indexOf(node)].due = false;
    recompute(node, evaluator, tables);
  }
}

/// Empty after an error that the user should hear of.
std::optional<bool> FactTable::passesFilter(Node node, Evaluator& evaluator, std::span<const FactTable> tables) {
  if (plan_.isOfAll()) return holdsForAll_;
  for (const FactId guard : plan_.guards) {
    const Entry& entry = tables[guard].of(node);
    if (entry.now->isMissing() && !entry.errsNow) return false;
  }
  subject_.nodes[plan_.role] = node;
  if (const std::optional<bool> answer = shortcut_.answer(subject_, nodes_)) return answer;
  const std::optional<bool> holds = evaluator.test(plan_.formula, {subject_});
  const auto isPresent = [&](ChangeWatch::Reader reader) { return nodes_.isPresent(static_cast<Node>(reader)); };
  watch_.note(evaluator.cellsRead(), indexOf(node), isPresent);
  return !holds && evaluator.roleLacksAttribute() ? false : holds;
}

void FactTable::recompute(Node node, Evaluator& evaluator, std::span<const FactTable> tables) {
  Value value;
  bool errs = false;
  if (!nodes_.isPresent(node)) {
    value = {};
  } else if (plan_.kind == FactPlan::Kind::Attribute) {
    value = nodes_.attribute(node, plan_.attribute);
    if (overflows(value)) value = {};
  } else {
    const auto holds = plan_.kind == FactPlan::Kind::Presence ? true : passesFilter(node, evaluator, tables);
    if (holds == true) value = Value::boolean(true);
    errs = !holds;
  }

  Entry& entry = entries_[indexOf(node)];
  if (value == *entry.before && errs == entry.erredBefore) {
    // From 1.0 to 1 is no change, but a window that opens now must bind the integer.
    if (value.isNumber()) entry.now.assign(value);
    return;
  }
  entry.now.assign(value);
  if (plan_.kind == FactPlan::Kind::Attribute) keys_[indexOf(node)] = keyOf(value);
  entry.errsNow = errs;
  entry.changed = true;
  changed_.push_back(node);
  if (indexed_) places_[indexOf(node)] = {.now = list(node, value), .before = places_[indexOf(node)].now};
  if (entry.before->isMissing() && !entry.erredBefore) {
    entry.member = static_cast<std::uint32_t>(members_.size());
    members_.push_back(node);
  }
}

void FactTable::commit(Time time) {
  for (const Node node : changed_) {
    Entry& entry = entries_[indexOf(node)];
    if (indexed_) unlist(*entry.before, places_[indexOf(node)].before);
    entry.before = entry.now;
    entry.erredBefore = entry.errsNow;
    entry.changed = false;
    changedAt_ = entry.since = time;
    if (!entry.now->isMissing() || entry.errsNow) continue;
    members_[entry.member] = members_.back();
    entries_[indexOf(members_.back())].member = entry.member;
    members_.pop_back();
  }
  changed_.clear();
}

std::span<const Node> FactTable::membersWith(Value value) {
  if (!std::exchange(indexed_, true)) {
    places_.resize(entries_.size());
    for (const Node node : members_) {
      const Entry& entry = of(node);
      places_[indexOf(node)] = {list(node, *entry.now), entry.before != entry.now ? list(node, *entry.before) : 0};
    }
  }
  const auto entry = byValue_.find(value);
  return entry == byValue_.end() ? std::span<const Node>() : entry->second;
}

/// Gives the node's place in the value's list.
std::uint32_t FactTable::list(Node node, Value value) {
  if (value.isMissing()) return 0;
  auto entry = byValue_.find(value);
  if (entry == byValue_.end()) entry = byValue_.try_emplace(OwnedValue(value)).first;
  entry->second.push_back(node);
  return static_cast<std::uint32_t>(entry->second.size() - 1);
}

void FactTable::unlist(Value value, std::uint32_t place) {
  if (value.isMissing()) return;
  const auto entry = byValue_.find(value);
  std::vector<Node>& nodes = entry->second;
  const Node moved = nodes[place] = nodes.back();
  (*of(moved).now == value ? places_[indexOf(moved)].now : places_[indexOf(moved)].before) = place;
  nodes.pop_back();
  if (nodes.empty()) byValue_.erase(entry);
}

}  // namespace termos
