#pragma once

#include <absl/container/flat_hash_set.h>

#include <list>

#include "automata/decision.h"

namespace termos {

/// What one scenario's `once per` remembers: the values with which runs have started, in each match.
class StartHistory {
 public:
  struct Key : Tenant {
    StartHistory* history = nullptr;
    std::list<Key>::iterator place;
    Time start = 0;
    absl::InlinedVector<OwnedValue, 2> values;
  };

  StartHistory(Subject& subject, const OncePer& rule, std::size_t limit)
      : subject_(subject), rule_(rule), limit_(limit) {}

  /// Whether a run whose variables are as in `scope` may start now; if so, it is remembered.
  bool admits(Match& match, const Scope& scope, Time now);
  void forget(Key& key);
  void forgetAll();

 private:
  struct SameKey {
    std::size_t operator()(const Key* key) const;
    bool operator()(const Key* left, const Key* right) const {
      return left->match == right->match && left->values == right->values;
    }
  };

  Subject& subject_;
  const OncePer& rule_;
  std::size_t limit_;
  std::list<Key> keys_;  ///< Oldest first.
  absl::flat_hash_set<const Key*, SameKey, SameKey> index_;
};

}  // namespace termos
