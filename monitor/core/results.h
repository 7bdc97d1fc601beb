#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/verdict.h"

namespace termos {

/// Receives results on the thread that feeds the engine. What it is given lives only for the call.
class ResultSink {
 public:
  virtual ~ResultSink() = default;
  virtual void raise(const Verdict& verdict) = 0;
  /// Only with EngineOptions::listMatches: when the last window closes, or at the end.
  virtual void found(const FoundMatch& /*match*/) {}
};

/// The limit that stopped a scenario.
struct LimitReached {
  enum class Kind : std::uint8_t { Runs, Matches, Keys, Repeats };

  Kind kind = Kind::Runs;
  std::size_t limit = 0;
  Time time = 0;
};

/// An expression whose evaluation errors end no run, and so leave no verdict that shows them.
struct HiddenError {
  enum class Effect : std::uint8_t {
    NoMatch,  ///< A configuration did not hold, though nothing else in it was false.
    NoRun,    ///< An event started no run, since the run's first deadline could not be set.
    NoWrite,  ///< An `on` rule of the scenario's file wrote nothing. Only the file's first scenario has it.
  };

  Effect effect = Effect::NoMatch;
  Quote expression;
  std::uint64_t count = 0;  ///< At most one for each node and instant.
  // The first of them.
  Time time = 0;
  NodeId node = NodeId::None;
  std::string detail;
  std::string event;  ///< With NoWrite: the name of the event that the rule was given.
};

/// The runs of a scenario with `tolerate` that have the same roles and values under its `per`. Waived fails are
/// left out.
struct Share {
  std::vector<OwnedValue> group;  ///< In the order of `per`; a role's value is its node's id.
  std::uint64_t pass = 0;
  std::uint64_t fail = 0;
};

/// A passing run's slack is the least time that it had left when it finished a `within` inside its `assert`.
struct Slack {
  /// So many runs had a slack of at least `from`, and less than `to`.
  struct Bin {
    Duration from = 0;
    Duration to = 0;
    std::uint64_t count = 0;
  };

  Duration least = 0;
  // The first run that had it.
  Time start = 0;
  Time time = 0;
  std::vector<OwnedValue> roles;  ///< The nodes' ids.

  std::vector<Bin> histogram;
};

/// How long the passing runs spent inside the `assert`.
struct Timing {
  std::uint64_t passes = 0;
  /// Each is a time that some run took, and less than 1% above the true one.
  Duration median = 0;
  Duration p99 = 0;
  Duration max = 0;
  std::optional<Slack> slack;  ///< Empty if none of them had a deadline.
};

/// A scenario's row in the summary.
struct Tally {
  /// False when no configuration connects all roles: `matches`, `runs` and inconclusive runs are then lower bounds.
  bool exact = true;
  std::uint64_t matches = 0;
  std::uint64_t runs = 0;  ///< Of complete matches, open ones included.
  std::array<std::uint64_t, kOutcomeCount> outcomes{};
  std::uint64_t reachedAssert = 0;
  std::uint64_t leftInAssert = 0;  ///< Inconclusive runs that a node's `leave` ended inside their `assert`.
  std::optional<LimitReached> stopped;
  std::vector<HiddenError> hiddenErrors;
  std::vector<Share> shares;  ///< With `tolerate`: the groups that have a pass or a fail, in the order of their values.
  std::uint64_t waived = 0;   ///< These are among the fails too.
  std::vector<std::uint64_t> waivedBy;  ///< The fails that each waiver accepts. Empty until one does.
  std::optional<Timing> timing;         ///< Empty without a pass.
};

}  // namespace termos
