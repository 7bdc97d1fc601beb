#include "checker/updates.h"

#include <algorithm>
#include <set>

namespace termos::reference {
namespace {

bool attributeDiffers(const Node& before, const Node& after, const std::string& name) {
  if (name == "position") return before.position != after.position;
  const auto valueAt = [&](const Node& node) {
    return node.attributes.contains(name) ? std::optional(node.attributes.at(name)) : std::nullopt;
  };
  return valueAt(before) != valueAt(after);
}

std::set<Value, ValueOrder> keysThatDiffer(const Table& before, const Table& after) {
  std::set<Value, ValueOrder> keys;
  for (const Table* table : {&after, &before}) {
    for (const auto& [key, fields] : *table) {
      if (!before.contains(key) || !after.contains(key) || before.at(key) != after.at(key)) keys.insert(key);
    }
  }
  return keys;
}

}  // namespace

std::vector<Event> updatesBetween(const Topology& before, const Topology& after, const Names& watched,
                                  Nanoseconds time) {
  std::vector<Event> updates;
  for (const auto& [id, node] : after) {
    const Node& earlier = stateOf(before, id);
    for (const std::string& name : watched) {
      Event update{.kind = Event::Kind::Update, .node = id, .name = name, .time = time};
      if (attributeDiffers(earlier, node, name)) updates.emplace_back(update).fields = node.attributes;
      const Table& table = tableOf(node, name);
      for (const Value& key : keysThatDiffer(tableOf(earlier, name), table)) {
        update.key = key;
        update.fields = table.contains(key) ? table.at(key) : Values();
        updates.push_back(update);
      }
    }
  }
  std::ranges::stable_sort(updates, ValueOrder(), [](const Event& update) { return makeText(update.node); });
  return updates;
}

}  // namespace termos::reference
