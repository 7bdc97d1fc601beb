#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <deque>
#include <span>
#include <vector>

#include "core/pool.h"
#include "state/nodes.h"

namespace termos {

/// What stands for a total that overflows. No other attribute or field is ever a duration.
inline constexpr Value kOverflowedTotal = Value::duration(0);
inline bool overflows(Value total) { return total.kind() == Value::Kind::Duration; }

struct Row {
  using Fields = absl::InlinedVector<Nodes::Attribute, 3>;

  Node node = Node::None;
  OwnedValue key;
  Fields fields;
  bool exists = false;       ///< A row that is erased stays listed until the commit.
  std::uint32_t number = 0;  ///< Small, and unique in its table: an index for what is kept elsewhere.
  std::uint32_t place = 0;   ///< Among its node's rows.
  bool changed = false;

  /// Missing if it has none.
  Value field(NameId name) const { return fieldIn(fields, name); }
  static Value fieldIn(const Fields& fields, NameId name) {
    for (const Nodes::Attribute& field : fields) {
      if (field.name == name) return *field.value;
    }
    return {};
  }
};

/// A row that the current instant has written, and what it was before.
struct RowChange {
  const Row* row;
  bool existed;
  Row::Fields before;

  /// False if the instant left it as it was.
  bool differs() const;
  /// The same for a reader of only these fields.
  bool differsIn(std::span<const NameId> fields) const;
};

/// The tables of one name, at all nodes.
class Table {
 public:
  explicit Table(NameId name) : name_(name) {}

  NameId name() const { return name_; }
  /// Null if there is none now.
  const Row* find(Node node, Value key) const {
    const auto entry = rows_.find(Address{node, key});
    return entry == rows_.end() || !(*entry)->exists ? nullptr : *entry;
  }
  /// In an order that follows from the order of the changes. Until the commit, some may no longer exist.
  std::span<Row* const> of(Node node) const {
    return indexOf(node) < byNode_.size() ? std::span<Row* const>(byNode_[indexOf(node)]) : std::span<Row* const>();
  }
  std::size_t size() const { return rows_.size(); }
  /// Each row at most once.
  std::span<const RowChange> changes() const { return changes_; }

  // The rest is for those who apply an instant.

  void put(Node node, Value key, std::span<const Field> fields);
  void erase(Node node, Value key);
  void eraseAllOf(Node node);
  void commit();

  /// It mirrors links, which say for themselves what a `leave` does to them.
  bool mirrorsLinks = false;

 private:
  struct Address {
    Node node;
    Value key;
  };
  struct SameAddress {
    using is_transparent = void;  // NOLINT(readability-identifier-naming)
    static Address of(const Row* row) { return {row->node, *row->key}; }
    static Address of(const Address& address) { return address; }
    std::size_t operator()(const auto& row) const { return mixHash(indexOf(of(row).node), of(row).key.hash()); }
    bool operator()(const auto& left, const auto& right) const {
      return of(left).node == of(right).node && of(left).key == of(right).key;
    }
  };

  Row& add(Node node, Value key);
  void clear(Row& row);

  NameId name_;
  Pool<Row> pool_;
  std::uint32_t numbered_ = 0;
  absl::flat_hash_set<Row*, SameAddress, SameAddress> rows_;
  std::vector<std::vector<Row*>> byNode_;
  std::vector<RowChange> changes_;
};

/// The tables that someone reads.
class Tables {
 public:
  /// The reference stays valid.
  Table& keep(NameId name);
  /// Also those that `keep` has not named, in the order in which they first come.
  void keepAll() { keepsAll_ = true; }

  /// Null if it is not kept.
  const Table* find(NameId name) const { return indexOf(name) < byName_.size() ? byName_[indexOf(name)] : nullptr; }
  const std::deque<Table>& all() const { return tables_; }
  std::size_t changeCount() const;

  // The rest is for those who apply an instant.

  /// Null if it is not kept.
  Table* writable(NameId name) { return keepsAll_ || find(name) != nullptr ? &keep(name) : nullptr; }
  void eraseAllOf(Node node);
  void commit();

 private:
  std::deque<Table> tables_;
  std::vector<Table*> byName_;
  bool keepsAll_ = false;
};

}  // namespace termos
