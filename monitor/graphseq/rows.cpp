#include "graphseq/rows.h"

#include <algorithm>

namespace termos {
namespace {

Value cellOf(const Row& row, NameId column) { return column == NameId::None ? *row.key : row.field(column); }

}  // namespace

void RowFinder::Index::add(Row& row) {
  std::uint64_t hash = mixHash(0, byOwner ? indexOf(row.node) : 0);
  for (const NameId column : columns) hash = mixHash(hash, cellOf(row, column).hash());
  if (listings.size() <= row.number) listings.resize(row.number + 1);
  auto& list = rows[hash];
  listings[row.number] = {hash, static_cast<std::uint32_t>(list.size())};
  list.push_back(&row);
}

void RowFinder::Index::remove(const Row& row) {
  const auto [hash, place] = listings[row.number];
  const auto list = rows.find(hash);
  listings[(list->second[place] = list->second.back())->number].place = place;
  list->second.pop_back();
  if (list->second.empty()) rows.erase(list);
}

void RowFinder::refresh() {
  for (Index& index : indexes_) {
    for (const RowChange& change : index.table->changes()) {
      if (change.existed) index.remove(*change.row);
      if (change.row->exists) index.add(*index.table->of(change.row->node)[change.row->place]);
    }
  }
}

Value RowFinder::valueOf(const Atom::Term& term, const Assignment& assignment) const {
  if (term.value.kind == Expression::Kind::RoleId) return world_.nodes.idValue(assignment.nodes[term.value.index]);
  return term.value.kind == Expression::Kind::Variable ? *assignment.values[term.value.index] : term.value.constant;
}

const Row* RowFinder::only(const Atom& atom, const Assignment& assignment, Evaluator& evaluator) const {
  const Atom::Term& key = atom.terms.front();
  const Value value = atom.hasComputedKey() ? evaluator.evaluate(key.value, {assignment}) : valueOf(key, assignment);
  return world_.tables->find(atom.table)->find(assignment.nodes[atom.role], value);
}

RowFinder::Index& RowFinder::indexFor(const Level& level) {
  const Table* table = world_.tables->find(level.atom->table);
  const bool byOwner = contains(level.bound, level.atom->role);
  for (Index& index : indexes_) {
    const bool sameColumns = std::ranges::equal(index.columns, level.known, {}, {}, &Atom::Term::field);
    if (index.table == table && index.byOwner == byOwner && sameColumns) return index;
  }
  Index& index = indexes_.emplace_back(Index{table, byOwner});
  for (const Atom::Term* term : level.known) index.columns.push_back(term->field);
  for (const Node node : world_.nodes.present()) {
    for (Row* row : table->of(node)) {
      if (row->exists) index.add(*row);
    }
  }
  return index;
}

std::span<Row* const> RowFinder::candidates(const Level& level, const Assignment& assignment) {
  const Node owner = assignment.nodes[level.atom->role];
  if (level.known.empty()) return world_.tables->find(level.atom->table)->of(owner);
  const Index& index = indexFor(level);
  std::uint64_t hash = mixHash(0, index.byOwner ? indexOf(owner) : 0);
  for (const Atom::Term* term : level.known) hash = mixHash(hash, valueOf(*term, assignment).hash());
  const auto list = index.rows.find(hash);
  return list == index.rows.end() ? std::span<Row* const>() : list->second;
}

bool RowFinder::fits(const Row& row, const Condition& condition, RoleSet bound, Assignment& assignment) const {
  const auto fills = [&](Role role, Node node) {
    if (contains(bound, role)) return assignment.nodes[role] == node;
    const auto holdsIt = [&](Role other) { return assignment.nodes[other] == node; };
    if (node == Node::None || std::ranges::any_of(rolesIn(bound), holdsIt)) return false;
    assignment.nodes[role] = node;
    bound |= termos::only(role);
    return true;
  };
  const Atom& atom = *condition.atom;
  if (!row.exists || !fills(atom.role, row.node)) return false;
  for (std::size_t i = atom.hasComputedKey() ? 1 : 0; i < atom.terms.size(); ++i) {
    const Atom::Term& term = atom.terms[i];
    const Value value = cellOf(row, term.field);
    if (value.isMissing() || overflows(value)) return false;
    if (condition.bindsTerms[i]) {
      assignment.values[term.value.index] = OwnedValue(value);
    } else if (term.value.kind == Expression::Kind::RoleId ? !fills(term.value.index, world_.nodes.find(value))
                                                           : value != valueOf(term, assignment)) {
      return false;
    }
  }
  return true;
}

}  // namespace termos
