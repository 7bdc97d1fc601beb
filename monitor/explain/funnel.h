#pragma once

// What `termos explain` finds out about one scenario. Each part follows the scenario's text, and not the engine's plan.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/verdict.h"

namespace termos {

/// The gap of a miss that cannot be measured, and that of one for which even a value was lacking.
inline constexpr double kUnmeasuredGap = 1e300;
inline constexpr double kMissingGap = 2e300;

/// Of all that something refused or stopped, the one that came closest to passing, or else the first.
struct NearMiss {
  Time time = 0;
  std::string what;  ///< The event, or the nodes and values.
  std::string why;   ///< May be empty.
  double gap = 0;    ///< How far it was from passing. Only for comparing with others.
};

/// One test in a row of tests. Each is tried only on what passed those before it.
struct Hurdle {
  enum class Kind : std::uint8_t {
    Presence,    ///< Of a later configuration: the candidate's nodes are present.
    Constraint,  ///< Or one pattern or `and` part of a constraint.
    Start,       ///< Of an event that starts runs: its node can have the step's role.
    Waiting,     ///< Of any other event: a run is waiting for it at its node.
    Peer,
    Id,
    Pattern,
    Where,  ///< Or one `and` part of it.
  };

  Kind kind = Kind::Constraint;
  Quote quote;
  std::uint64_t tried = 0;
  std::uint64_t refused = 0;
  std::optional<NearMiss> nearMiss;

  bool isNearer(double gap) const { return !nearMiss || gap < nearMiss->gap; }
};

/// One place in the configuration sequence.
struct ConfigurationFunnel {
  std::string name;
  int line = 0;
  std::vector<Hurdle> hurdles;
  std::uint64_t held = 0;  ///< Candidates that passed them all.
};

/// How much of the input the configurations' funnels cover.
struct NetworkSample {
  std::uint64_t changes = 0;   ///< Instants that changed the network.
  std::uint64_t lookedAt = 0;  ///< So many of them.
  bool cutShort = false;       ///< Some had more candidates than were tried.
  std::size_t mostNodes = 0;   ///< Present at once.

  bool isWhole() const { return lookedAt == changes && !cutShort; }
};

/// What became of the events that have the name and kind that a step, or a form of a `without`, asks for. An event
/// counts once, at the furthest hurdle that it reached with any run.
struct EventFunnel {
  Quote form;
  bool forbidden = false;
  std::uint64_t seen = 0;
  std::uint64_t unexamined = 0;  ///< Left out to save time.
  std::vector<Hurdle> hurdles;
  std::uint64_t fitted = 0;
  std::uint64_t heldBack = 0;  ///< Of those, the ones that `once per` kept from starting a run.
};

/// Runs that ended at one step in one way.
struct RunStops {
  std::optional<Outcome> outcome;  ///< Empty if they left no verdict.
  Reason reason = Reason::Done;
  std::optional<Quote> cause;
  std::vector<std::string> freeRoles;  ///< Why they left none. With no such role, their match never completed.
  std::uint64_t count = 0;
  std::optional<NearMiss> example;
};

/// A statement, one of its receives, or the start of a fragment's later operand.
struct StepFunnel {
  Quote quote;
  std::size_t depth = 0;
  bool isAssert = false;
  std::vector<EventFunnel> events;
  /// The runs with a verdict that took it. Only for a step that waits, an operand of `alt` or `opt`, and the `assert`.
  std::optional<std::uint64_t> runs;
  std::vector<RunStops> stops;
};

/// Of checking the scenario with no other beside it.
struct CheckingCost {
  double seconds = 0;     ///< Of processor time, without reading the input.
  std::size_t bytes = 0;  ///< Held when the input ended.
};

struct Funnel {
  NetworkSample sample;
  std::vector<ConfigurationFunnel> configurations;  ///< None if the scenario has no `config`.
  std::vector<StepFunnel> steps;
  CheckingCost cost;
};

}  // namespace termos
