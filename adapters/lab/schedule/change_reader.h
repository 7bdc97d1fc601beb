#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/event_source.h"
#include "lab/schedule/change.h"

namespace termos::lab {

/// Turns a source's events into changes, with its time `origin` as time 0. Of what lies before that, only the outcome
/// is given: the nodes that are there at the origin, their last positions, their links, and the faults that still last.
class ChangeReader {
 public:
  /// Without an origin, the first event's time is taken.
  explicit ChangeReader(std::optional<Time> origin) : origin_(origin) {}

  /// Throws Error if the times are too large.
  std::vector<Change> read(const Batch& batch, const Symbols& symbols);

  /// How far the source has come, in the lab's time. Missing until it has reached the origin.
  std::optional<Time> reached() const { return reached_; }
  /// Throws Error if the source, which has ended, had events but did not reach the origin.
  void checkReachedOrigin() const;
  /// The names of the actions that were passed over, since they are no faults.
  const std::set<std::string>& otherActions() const { return otherActions_; }

 private:
  struct EarlyNode {
    std::size_t arrival = 0;
    NamedValues attributes;
    std::optional<Position> position;
  };

  void notePresence(const Change& change);
  void fold(Change change);
  void addOutcome(std::vector<Change>& changes);

  std::optional<Time> origin_;
  std::optional<Time> reached_;
  Time promise_ = kBeforeAll;
  std::set<std::string> otherActions_;

  bool isFolding_ = false;
  std::size_t arrivals_ = 0;
  std::map<std::string, EarlyNode> nodes_;
  std::set<std::pair<std::string, std::string>> links_;
  std::vector<Change> faults_;
  std::set<std::string> gone_;  ///< Those that left up to the origin, and have not come back.
};

}  // namespace termos::lab
