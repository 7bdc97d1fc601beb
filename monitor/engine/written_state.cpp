#include "engine/written_state.h"

#include <algorithm>

namespace termos {

void WrittenState::order(Write write, Time time) {
  ordered_.push_back(std::move(write));
  orderedFor_ = time;
}

std::optional<Time> WrittenState::nextDue() const {
  if (!ordered_.empty()) return orderedFor_;
  return endings_.empty() ? std::nullopt : endings_.top().write.ends;
}

void WrittenState::applyDue(Time now) {
  if (nextDue() != now) return;
  for (Write& write : ordered_) begin(std::move(write));
  ordered_.clear();
  for (; !endings_.empty() && endings_.top().write.ends == now; endings_.pop()) end(endings_.top());
}

void WrittenState::followPresence() {
  Nodes& nodes = state_.nodes();
  ledgers_.resize(nodes.count());
  for (const Node node : nodes.departed()) ledgers_[indexOf(node)] = {ledgers_[indexOf(node)].stay + 1};
  if (totals_.empty()) return;
  for (const Node node : nodes.changed()) {
    if ((nodes.changes(node) & Nodes::kPresence) == 0 || !nodes.isPresent(node)) continue;
    for (const NameId total : totals_) setAttribute(node, total, Value::integer(0));
  }
}

void WrittenState::setAttribute(Node node, NameId name, Value value) {
  const Field attribute{name, value};
  state_.nodes().setAttributes(node, {&attribute, 1});
}

void WrittenState::notePut(const Write& write, NameId name) {
  auto& places = ledgers_[indexOf(write.node)].places;
  if (write.ends) {
    places[{name, write.key}].latest = serial_;
  } else if (!places.empty()) {
    places.erase({name, write.key});
  }
}

bool WrittenState::takeBackPut(const Ending& ending, NameId name) {
  auto& places = ledgers_[indexOf(ending.write.node)].places;
  const auto place = places.find({name, ending.write.key});
  if (place == places.end() || place->second.latest != ending.serial) return false;
  places.erase(place);
  return true;
}

void WrittenState::begin(Write write) {
  const RulePlan& rule = *write.rule;
  ++serial_;
  if (rule.rule->write == StateRule::Write::Add) {
    addToTotals(write, 1);
  } else if (rule.table == NameId::None) {
    for (std::size_t i = 0; i < rule.values.size(); ++i) {
      notePut(write, rule.values[i].name);
      setAttribute(write.node, rule.values[i].name, *write.values[i]);
    }
  } else {
    notePut(write, rule.table);
    fields_.clear();
    for (std::size_t i = 0; i < rule.values.size(); ++i) fields_.push_back({rule.values[i].name, *write.values[i]});
    Table& table = state_.tables().keep(rule.table);
    rule.rule->write == StateRule::Write::Put ? table.put(write.node, *write.key, fields_)
                                              : table.erase(write.node, *write.key);
  }
  const std::uint64_t stay = ledgers_[indexOf(write.node)].stay;
  if (write.ends) endings_.push({std::move(write), serial_, stay});
}

void WrittenState::end(const Ending& ending) {
  const Write& write = ending.write;
  const RulePlan& rule = *write.rule;
  if (ending.stay != ledgers_[indexOf(write.node)].stay) return;
  if (rule.rule->write == StateRule::Write::Add) {
    addToTotals(write, -1);
  } else if (rule.table == NameId::None) {
    for (const RulePlan::Written& written : rule.values) {
      if (takeBackPut(ending, written.name)) setAttribute(write.node, written.name, {});
    }
  } else if (takeBackPut(ending, rule.table)) {
    state_.tables().keep(rule.table).erase(write.node, *write.key);
  }
}

void WrittenState::addToTotals(const Write& write, int sign) {
  const RulePlan& rule = *write.rule;
  auto& places = ledgers_[indexOf(write.node)].places;
  if (rule.table == NameId::None) {
    for (std::size_t i = 0; i < rule.values.size(); ++i) {
      std::vector<Total>& totals = places[{rule.values[i].name}].totals;
      totals.resize(1);
      totals.front().add(*write.values[i], sign);
      setAttribute(write.node, rule.values[i].name, totals.front().value());
    }
    return;
  }

  Table& table = state_.tables().keep(rule.table);
  const auto place = places.try_emplace({rule.table, write.key}).first;
  Contents& contents = place->second;
  contents.adds += sign;
  if (contents.adds == 0) {
    places.erase(place);
    return table.erase(write.node, *write.key);
  }
  contents.totals.resize(rule.totals.size());
  fields_.clear();
  for (std::size_t column = 0; column < rule.totals.size(); ++column) {
    const auto added = std::ranges::find(rule.values, rule.totals[column], &RulePlan::Written::name);
    if (added != rule.values.end()) contents.totals[column].add(*write.values[added - rule.values.begin()], sign);
    fields_.push_back({rule.totals[column], contents.totals[column].value()});
  }
  table.put(write.node, *write.key, fields_);
}

}  // namespace termos
