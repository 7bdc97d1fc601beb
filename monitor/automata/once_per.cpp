#include "automata/once_per.h"

#include <fmt/format.h>

namespace termos {

std::size_t StartHistory::SameKey::operator()(const Key* key) const {
  std::uint64_t hash = mixHash(0, std::bit_cast<std::uintptr_t>(key->match));
  for (const OwnedValue& value : key->values) hash = mixHash(hash, value->hash());
  return hash;
}

bool StartHistory::admits(Match& match, const Scope& scope, Time now) {
  while (rule_.period && !keys_.empty() && static_cast<__int128>(now) - keys_.front().start > *rule_.period) {
    forget(keys_.front());
  }
  Key wanted;
  wanted.kind = Tenant::Kind::Key;
  wanted.match = &match;
  for (const Variable variable : rule_.variables) wanted.values.emplace_back(scope.variable(variable));
  if (index_.contains(&wanted)) return false;
  if (index_.size() >= limit_) {
    subject_.tally.stopped = {LimitReached::Kind::Keys, limit_, now};
    return false;
  }

  Key& key = keys_.emplace_back(std::move(wanted));
  key.history = this;
  key.place = std::prev(keys_.end());
  key.start = now;
  match.append(key);
  index_.insert(&key);
  return true;
}

void StartHistory::forget(Key& key) {
  index_.erase(&key);
  subject_.graphSeq->evict(key);
  keys_.erase(key.place);
}

void StartHistory::forgetAll() {
  while (!keys_.empty()) forget(keys_.front());
}

}  // namespace termos
