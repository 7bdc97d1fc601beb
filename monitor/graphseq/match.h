#pragma once

#include <array>
#include <vector>

#include "evaluation/evaluator.h"

namespace termos {

struct ChangeSearches;

/// A match, complete or partial. With free roles it stands for every match that fills them.
struct Match {
  /// For a time that nobody has asked for yet, or that has not come.
  static constexpr Time kUnknown = kAfterAll;

  Assignment assignment;
  std::uint32_t number = 0;   ///< Small, and unique among its GraphSeq's matches: an index for tables kept elsewhere.
  std::uint32_t stage = 0;    ///< Its place in the configuration sequence.
  std::vector<Time> changes;  ///< When its second window opened, and the later ones up to this stage.
  Time gapFrom = kUnknown;    ///< When this stage's configuration stopped holding, if a gap follows.

  bool inGap() const { return gapFrom != kUnknown; }

  // The rest is GraphSeq's own.

  Time opened = kUnknown;  ///< When its first window opened. GraphSeq::opening finds it out.
  /// GraphSeq found it by itself, and counts it. The other kind is made by `narrow` for a run, and several of those may
  /// stand for the same match.
  bool primary = false;
  bool inUse = false;
  bool stored = false;
  bool startsRuns = false;  ///< It is stored where starting events will find it.
  bool named = false;       ///< It stands in the way of MatchStore::createNamed.
  bool idle = false;        ///< Its last holder has let go, and it is listed to be dropped.
  bool unsettled = false;   ///< It is in the current list of changes, after which it is stored or dropped.
  bool inherits = false;    ///< It was split from a match with holders, who have yet to hear of that.
  bool ownNeed = false;     ///< It would be stored even if nobody held it.
  std::uint32_t holders = 0;
  std::uint32_t generation = 0;             ///< Tells it from the earlier matches that had its place.
  std::uint32_t roamingPlace = UINT32_MAX;  ///< Its place in MatchStore::roaming, if it is there.
  std::uint32_t key = 0;  ///< A short hash of the sequence's key variable, to tell the matches of one node apart.
  std::uint64_t nameHash = 0;
  std::uint64_t visit = 0;
  const ChangeSearches* searches = nullptr;
  /// By role: its places in that node's lists of matches.
  std::array<std::uint32_t, kMaxRoles> watchPlaces{};
  std::array<std::uint32_t, kMaxRoles> startPlaces{};
};

/// What an instant did to a match.
struct MatchChange {
  enum class Kind : std::uint8_t {
    Split,     ///< `match` fills free roles of `whole`, which is held, with nodes that have fitted since `since`.
    Advanced,  ///< A match that is held, or was split from one, has moved to its next stage.
    Opened,    ///< A primary match has reached the window in which a run starts without an event.
    Closed,    ///< The match is over, complete or not. Its holders must let go.
  };

  Kind kind;
  Match* match;
  const Match* whole = nullptr;
  Time since = kBeforeAll;
};

}  // namespace termos
