#pragma once

// Applies the writes of one file's `on` rules to the state, each a nanosecond after its event, and removes or takes
// them off again when their `for` is over.

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <queue>
#include <vector>

#include "engine/total.h"
#include "plan/rules.h"
#include "state/state.h"

namespace termos {

class WrittenState {
 public:
  struct Write {
    const RulePlan* rule = nullptr;
    Node node = Node::None;
    OwnedValue key;  ///< Missing for attributes.
    absl::InlinedVector<OwnedValue, 2> values;
    std::optional<Time> ends;
  };

  /// `totals` are the attributes that the file adds to.
  WrittenState(State& state, std::vector<NameId> totals) : state_(state), totals_(std::move(totals)) {}

  /// It takes effect at `time`, as do the others that have not yet.
  void order(Write write, Time time);
  std::optional<Time> nextDue() const;

  /// Before State::apply.
  void applyDue(Time now);
  /// After it: forgets the nodes that left, and gives those that came their totals.
  void followPresence();

 private:
  /// An attribute, whose key is missing, or a row.
  struct Place {
    NameId name;
    OwnedValue key;

    friend bool operator==(const Place&, const Place&) = default;
  };
  struct PlaceHash {
    std::size_t operator()(const Place& place) const { return mixHash(indexOf(place.name), place.key->hash()); }
  };
  /// Kept only for a place with something in it that may end.
  struct Contents {
    std::uint64_t latest = 0;  ///< The serial of the `put` that it holds.
    std::int64_t adds = 0;
    std::vector<Total> totals;
  };
  struct Ledger {
    std::uint64_t stay = 0;  ///< How often the node has left.
    absl::flat_hash_map<Place, Contents, PlaceHash> places;
  };
  struct Ending {
    Write write;
    std::uint64_t serial;
    std::uint64_t stay;

    bool operator<(const Ending& other) const {
      return std::pair(write.ends, serial) > std::pair(other.write.ends, other.serial);
    }
  };

  void begin(Write write);
  void end(const Ending& ending);
  /// Keeps the place's book for a `put` or `erase` that begins, or says whether the one that ends is still there.
  void notePut(const Write& write, NameId name);
  bool takeBackPut(const Ending& ending, NameId name);
  void addToTotals(const Write& write, int sign);
  void setAttribute(Node node, NameId name, Value value);

  State& state_;
  std::vector<NameId> totals_;
  std::vector<Write> ordered_;
  Time orderedFor_ = 0;
  std::priority_queue<Ending> endings_;
  std::vector<Ledger> ledgers_;  ///< By node.
  std::uint64_t serial_ = 0;
  std::vector<Field> fields_;
};

}  // namespace termos
