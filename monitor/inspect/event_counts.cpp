#include "inspect/event_counts.h"

#include <algorithm>

#include "inspect/field_condition.h"
#include "inspect/line_scanner.h"
#include "io/json_object.h"
#include "io/text.h"

namespace termos {

bool EventCounts::InOrderOfValues::operator()(const Group& left, const Group& right) const {
  return std::ranges::lexicographical_compare(left, right,
                                              [](const OwnedValue& a, const OwnedValue& b) { return *a < *b; });
}

Value EventCounts::valueUnder(std::string_view key, const Event& event) const {
  const auto idOf = [&](NodeId node) { return node == NodeId::None ? Value() : symbols_.node(node); };
  if (key == "node") return idOf(event.node);
  if (key == "peer") return idOf(event.peer);
  if (key == "kind") return Value::text(spelling(event.kind));
  if (key == "row") return changesRow(event.kind) ? event.id : Value();
  if (key != "name") return fieldNamed(key.substr(key.starts_with('.') ? 1 : 0), event, symbols_);
  return isStepEvent(event.kind) || changesRow(event.kind) ? Value::text(symbols_.name(event.name)) : Value();
}

void EventCounts::add(const Event& event) {
  Group group;
  for (const std::string& key : keys_) group.emplace_back(valueUnder(key, event));
  ++counts_[std::move(group)];
}

std::string EventCounts::text(bool json) const {
  std::vector<std::pair<Group, std::uint64_t>> groups(counts_.begin(), counts_.end());
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return group.second; });
  std::string out;
  std::vector<std::vector<std::string>> rows(1);
  for (const std::string& key : keys_) rows.front().push_back(printable(key));
  rows.front().emplace_back("events");
  for (const auto& [group, count] : groups) {
    JsonObject by;
    std::vector<std::string>& row = rows.emplace_back();
    for (std::size_t i = 0; i < group.size(); ++i) {
      std::string value;
      appendJsonValue(value, *group[i]);
      by.json(keys_[i], value);
      row.push_back(group[i]->isMissing() ? "(none)" : asWords(*group[i]));
    }
    row.push_back(withCommas(count));
    if (json) out += JsonObject().json("by", by.done()).number("events", count).done() + '\n';
  }
  if (json || groups.empty()) return out;
  for (const std::string& line : aligned(rows, keys_.size())) out += line + '\n';
  return out;
}

std::vector<std::string> EventCounts::keysNeverMet() const {
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < keys_.size() && !counts_.empty(); ++i) {
    if (std::ranges::all_of(counts_, [&](const auto& group) { return group.first[i]->isMissing(); }))
      keys.push_back(keys_[i]);
  }
  return keys;
}

}  // namespace termos
