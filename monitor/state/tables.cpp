#include "state/tables.h"

#include <algorithm>

namespace termos {

bool RowChange::differs() const {
  const auto isAsBefore = [&](const Nodes::Attribute& field) {
    return Row::fieldIn(before, field.name) == *field.value;
  };
  return existed != row->exists || before.size() != row->fields.size() || !std::ranges::all_of(row->fields, isAsBefore);
}

bool RowChange::differsIn(std::span<const NameId> fields) const {
  return existed != row->exists || std::ranges::any_of(fields, [&](NameId name) {
           const Value old = Row::fieldIn(before, name);
           const Value now = row->field(name);
           return old.kind() != now.kind() || old != now;
         });
}

Row& Table::add(Node node, Value key) {
  if (byNode_.size() <= indexOf(node)) byNode_.resize(indexOf(node) + 1);
  std::vector<Row*>& ofNode = byNode_[indexOf(node)];
  Row& row = pool_.take();
  if (pool_.inUse() > numbered_) row.number = numbered_++;
  row.node = node;
  row.key = OwnedValue(key);
  row.place = static_cast<std::uint32_t>(ofNode.size());
  ofNode.push_back(&row);
  rows_.insert(&row);
  return row;
}

void Table::clear(Row& row) {
  if (!std::exchange(row.changed, true)) changes_.push_back({&row, row.exists, std::move(row.fields)});
  row.fields.clear();
  row.exists = false;
}

void Table::put(Node node, Value key, std::span<const Field> fields) {
  const auto entry = rows_.find(Address{node, key});
  Row& row = entry != rows_.end() ? **entry : add(node, key);
  clear(row);
  row.exists = true;
  for (const Field& field : fields) row.fields.push_back({field.name, OwnedValue(field.value)});
}

void Table::erase(Node node, Value key) {
  if (const auto entry = rows_.find(Address{node, key}); entry != rows_.end()) clear(**entry);
}

void Table::eraseAllOf(Node node) {
  for (Row* row : of(node)) clear(*row);
}

void Table::commit() {
  for (const RowChange& change : changes_) {
    std::vector<Row*>& ofNode = byNode_[indexOf(change.row->node)];
    Row& row = *ofNode[change.row->place];
    row.changed = false;
    if (row.exists) continue;
    (ofNode[row.place] = ofNode.back())->place = row.place;
    ofNode.pop_back();
    if (ofNode.empty()) ofNode.shrink_to_fit();
    rows_.erase(&row);
    row.key.clear();
    pool_.giveBack(row);
  }
  changes_.clear();
}

Table& Tables::keep(NameId name) {
  if (byName_.size() <= indexOf(name)) byName_.resize(indexOf(name) + 1);
  Table*& table = byName_[indexOf(name)];
  if (table == nullptr) table = &tables_.emplace_back(name);
  return *table;
}

std::size_t Tables::changeCount() const {
  std::size_t count = 0;
  for (const Table& table : tables_) count += table.changes().size();
  return count;
}

void Tables::eraseAllOf(Node node) {
  for (Table& table : tables_) {
    if (!table.mirrorsLinks) table.eraseAllOf(node);
  }
}

void Tables::commit() {
  for (Table& table : tables_) table.commit();
}

}  // namespace termos
