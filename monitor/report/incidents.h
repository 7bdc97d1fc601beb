#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/verdict.h"

namespace termos {

/// Verdicts that a person would call one event.
struct Incident {
  std::uint64_t number = 0;  ///< From 1, in order of their first verdicts.
  std::size_t scenario = 0;
  std::uint64_t repeats = 0;  ///< Verdicts after the first.
  Time last = 0;
  std::vector<NodeId> nodes;  ///< The first kListedNodes that had a role.
  bool moreNodes = false;
};

/// Groups fails and errors. A verdict repeats an incident of its scenario, with the same reason and line, that had a
/// verdict at most kQuietTime earlier, if
/// - it has the same nodes, in whatever roles; or
/// - it has the same values, and a node or a message in common, counting the peers of the events that it took or that
///   ended it: a packet that goes round a loop.
///
/// A verdict whose path ends in a cycle goes by that cycle and its values instead. Its incident stays open for as long
/// again as its run took, since the runs that the loop started meanwhile have yet to end.
class Incidents {
 public:
  static constexpr Duration kQuietTime = 5 * kSecond;
  static constexpr std::size_t kListedNodes = 8;

  /// The verdict's incident, which is new if it has no repeats. Call closeUpTo with the verdict's time first.
  const Incident& add(const Verdict& verdict);

  /// Forgets the incidents that nothing at `now` or later can repeat, and gives those of them that had repeats.
  std::vector<Incident> closeUpTo(Time now);

 private:
  /// The incidents' numbers, by the last time at which they can be repeated.
  using Closings = std::multimap<Time, std::uint64_t>;

  struct Open {
    Incident incident;
    Closings::iterator closing;
    std::vector<std::string> keys;
  };

  std::map<std::uint64_t, Open> open_;  ///< By number.
  Closings closings_;
  absl::flat_hash_map<std::string, std::uint64_t> byKey_;
  std::uint64_t count_ = 0;
};

}  // namespace termos
