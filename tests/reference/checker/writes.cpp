#include "checker/writes.h"

#include "checker/arithmetic.h"
#include "checker/patterns.h"

namespace termos::reference {
namespace {

using WriteKind = syntax::StateRule::Write;

/// What is in each total, by its name.
using Amounts = std::map<std::string, std::vector<Value>>;

void setTotals(const Names& names, Amounts amounts, Values& totals) {
  for (const std::string& name : names) totals[name] = exactTotal(amounts[name]);
}

}  // namespace

std::optional<WriteLog::Write> WriteLog::writeOf(const syntax::StateRule& rule, const Event& event,
                                                 const Topology& topology) const {
  const Cast cast = {{rule.event.role.text, event.node}};
  Environment environment{&declared_, &cast, &topology};
  if (!matchForm(rule.event, event, environment)) return std::nullopt;
  Write write{.rule = &rule, .from = event.time + 1};
  if (rule.key) write.key = asKey(evaluate(rule.key->value, environment));
  for (const auto& [name, expression] : rule.values) {
    const Value value = evaluate(expression, environment);
    if (rule.write == WriteKind::Add && !isNumber(value)) throw EvaluationError();
    write.values[name.text] = value;
  }
  if (rule.lifetime) write.until = dueTime(write.from, evaluate(*rule.lifetime, environment));
  return write;
}

void WriteLog::react(const Event& event, const Topology& topology) {
  for (const syntax::StateRule& rule : declared_.file->rules) {
    try {
      const std::optional<Write> write = writeOf(rule, event, topology);
      if (!write) continue;
      writes_[event.node].push_back(*write);
      due_.insert({write->from, write->until.value_or(write->from)});
    } catch (const EvaluationError&) {
      skipped_.push_back({event.time, event.node, event.name});
    }
  }
}

void WriteLog::drop(const std::string& node) { writes_.erase(node); }

std::optional<Nanoseconds> WriteLog::nextDueAfter(Nanoseconds time) const {
  const auto next = due_.upper_bound(time);
  return next == due_.end() ? std::nullopt : std::optional(*next);
}

/// Each write first clears its places, so one that has run out leaves them empty.
void WriteLog::overlayPuts(const std::vector<Write>& writes, Nanoseconds time, Node& node) {
  for (const Write& write : writes) {
    if (write.rule->write == WriteKind::Add) continue;
    const bool shows = write.rule->write == WriteKind::Put && write.lastsAt(time);
    if (write.key) {
      Table& table = node.tables[write.rule->key->name.text];
      table.erase(*write.key);
      if (shows) table[*write.key] = write.values;
      continue;
    }
    for (const auto& [name, value] : write.values) {
      node.attributes.erase(name);
      if (shows) node.attributes[name] = value;
    }
  }
}

void WriteLog::overlayTotals(const std::vector<Write>& writes, Nanoseconds time, Node& node) const {
  Amounts attributes;
  std::map<std::string, std::map<Value, Amounts, ValueOrder>> tables;
  for (const Write& write : writes) {
    if (write.rule->write != WriteKind::Add || !write.lastsAt(time)) continue;
    Amounts& amounts = write.key ? tables[write.rule->key->name.text][*write.key] : attributes;
    for (const auto& [name, value] : write.values) amounts[name].push_back(value);
  }
  setTotals(declared_.attributeTotals, attributes, node.attributes);
  for (const auto& [name, rows] : tables) {
    for (const auto& [key, amounts] : rows) setTotals(declared_.rowTotals.at(name), amounts, node.tables[name][key]);
  }
}

void WriteLog::overlay(Topology& topology, Nanoseconds time) const {
  static const std::vector<Write> kNone;
  for (auto& [id, node] : topology) {
    for (const std::string& name : declared_.writtenAttributes) node.attributes.erase(name);
    for (const std::string& name : declared_.writtenTables) node.tables.erase(name);
    const std::vector<Write>& writes = writes_.contains(id) ? writes_.at(id) : kNone;
    overlayPuts(writes, time, node);
    overlayTotals(writes, time, node);
  }
}

}  // namespace termos::reference
