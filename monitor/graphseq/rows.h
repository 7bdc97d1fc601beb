#pragma once

// A row constraint relates its role to the roles and variables in its key and fields, and a search can follow it from
// any of them. From the role's node it looks in that node's table. From a key or a field it needs an index over all
// nodes, which is built when a search first asks for it and kept up from then on.

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <deque>
#include <vector>

#include "evaluation/evaluator.h"
#include "graphseq/search_plan.h"

namespace termos {

class RowFinder {
 public:
  explicit RowFinder(const World& world) : world_(world) {}

  void refresh();

  /// The row of an atom whose role and key are known; null if there is none.
  const Row* only(const Atom& atom, const Assignment& assignment, Evaluator& evaluator) const;
  /// For a level that does not know both: its rows, among others, some of which may not exist.
  std::span<Row* const> candidates(const Level& level, const Assignment& assignment);
  /// Whether the row fits the condition's atom. It fills the variables that the condition binds, and the roles that are
  /// not among `bound`.
  bool fits(const Row& row, const Condition& condition, RoleSet bound, Assignment& assignment) const;

 private:
  /// A table's rows by a hash of some columns.
  struct Index {
    struct Listing {
      std::uint64_t hash = 0;
      std::uint32_t place = UINT32_MAX;
    };

    const Table* table;
    bool byOwner;
    std::vector<NameId> columns;  ///< None stands for the key.
    absl::flat_hash_map<std::uint64_t, absl::InlinedVector<Row*, 1>> rows;
    std::vector<Listing> listings;  ///< By Row::number.

    void add(Row& row);
    void remove(const Row& row);
  };

  Value valueOf(const Atom::Term& term, const Assignment& assignment) const;
  Index& indexFor(const Level& level);

  World world_;
  std::deque<Index> indexes_;
};

}  // namespace termos
