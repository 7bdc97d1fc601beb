#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lab/file/settings.h"

namespace termos::lab {

/// Spells out what a source of changes leaves implicit, so that the result can be played, and kept, as it stands. Each
/// node is introduced by a `node` event and gets the radio's impairment, and positions within range become links.
class Director {
 public:
  enum class Source : std::uint8_t {
    Outside,  ///< The file's lists, a trace or a command. The file says which nodes take part.
    Played,   ///< A whole schedule, which has its own nodes and faults.
  };

  Director(const Settings& settings, Source source, std::optional<double> range);

  /// The changes are whole instants, in order of time. Throws Error for a fault that makes no sense.
  std::vector<Change> direct(std::vector<Change> changes);

  /// Whether positions came with no range, and no link ever did.
  bool lacksRange() const { return !range_ && !positions_.empty() && !sawLink_; }

 private:
  bool admits(const std::string& id);
  void take(Change change);
  void introduce(Time time, const std::string& id, NamedValues attributes);
  void relink(Time time);

  const Settings& settings_;
  Source source_;
  std::optional<double> range_;
  bool isMixed_ = false;
  bool sawLink_ = false;
  std::set<std::string> admitted_;
  std::set<std::string> introduced_;
  std::set<std::string> present_;
  std::map<std::string, Position> positions_;
  std::set<std::string> moved_;
  std::set<Pair> inRange_;
  std::vector<Change> directed_;
};

/// The program of a node whose `node` event names none. `place` counts the nodes that came before it. Throws Error.
const std::string& programFor(const Settings& settings, const std::string& id, std::size_t place);

}  // namespace termos::lab
