#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/event_source.h"
#include "core/symbols.h"
#include "core/verdict.h"
#include "language/scenario.h"

namespace termos {

/// Receives results on the thread that feeds the engine. What it is given lives only for the call.
class ResultSink {
 public:
  virtual ~ResultSink() = default;
  virtual void raise(const Verdict& verdict) = 0;
  /// Only with EngineOptions::listMatches: when the last window closes, or at the end.
  virtual void found(const FoundMatch& /*match*/) {}
};

/// A scenario that outgrows one of these is stopped; the others go on.
struct EngineLimits {
  std::size_t runs = 10'000'000;     ///< Open runs, and ended ones that wait for their match to complete.
  std::size_t matches = 10'000'000;  ///< Stored matches, partial or complete.
  std::size_t keys = 50'000'000;     ///< What `once per` remembers.
};

struct EngineOptions {
  /// By Outcome. The others are only counted, which is much cheaper.
  std::bitset<kOutcomeCount> raised = 0b11011;
  /// Every fail and error has a witness; so have this many of each other outcome that is raised, per scenario.
  std::size_t sampledWitnesses = 0;
  bool strictEnd = false;
  /// GraphSeq alone: every match is enumerated and reported, and no run starts.
  bool listMatches = false;
  /// No instant or timer is handled after the one in which the first fail is raised.
  bool failFast = false;
  EngineLimits limits;
};

/// A row of the papers' Table I.
struct Tally {
  /// False when no configuration connects all roles: `matches`, `runs` and inconclusive runs are then lower bounds.
  bool exact = true;
  std::uint64_t matches = 0;
  std::uint64_t runs = 0;  ///< Of complete matches, open ones included.
  std::array<std::uint64_t, kOutcomeCount> outcomes{};
  std::uint64_t reachedAssert = 0;
  std::optional<std::string> stopped;  ///< The limit that stopped it, in words for the user.
};

/// What the input has shown, for telling a misspelt name from a rule that holds.
struct SeenNames {
  struct Message {
    NameId name = NameId::None;
    std::bitset<3> kinds;        ///< Send, receive, action.
    std::vector<NameId> fields;  ///< Recorded only for the messages that a scenario names.
  };
  std::vector<Message> messages;
  std::vector<NameId> attributes;
  std::vector<NameId> linkLabels;  ///< Of `link` events.
  bool positions = false;
};

struct EngineProgress {
  std::optional<Time> time;  ///< How far time has been handled.
  std::uint64_t events = 0;
  std::uint64_t ignoredEvents = 0;  ///< Sends, receives and actions at nodes that had left.
  std::size_t nodes = 0;            ///< Present now.
  std::size_t openRuns = 0;
};

/// Checks scenarios against a stream of events. It does no I/O and never reads a clock, and the order of its results
/// depends only on the order of the events.
class Engine {
 public:
  /// Interns the scenarios' names, so it is made before another thread starts interning. Keeps all its references.
  Engine(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, ResultSink& sink);
  ~Engine();

  /// Handles the batch's instants, then the timers due up to its promise.
  void handle(const Batch& batch);
  /// Ends the open runs. Input that was cut off never turns them into fails.
  void finish(bool cutOff);

  /// With failFast, once a fail has been raised: further batches are ignored.
  bool halted() const;

  EngineProgress progress() const;
  std::vector<Tally> tallies() const;
  SeenNames seenNames() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
