#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ids.h"
#include "core/kept_event.h"
#include "core/value.h"

namespace termos {

enum class Outcome : std::uint8_t { Pass, Fail, Inconclusive, Pending, Error };
enum class Reason : std::uint8_t { Done, Check, Deadline, Forbidden, Change, End, Expression, Ambiguous };

inline constexpr std::size_t kOutcomeCount = 5;

constexpr std::string_view spelling(Outcome outcome) {
  constexpr std::array<std::string_view, kOutcomeCount> kWords = {"pass", "fail", "inconclusive", "pending", "error"};
  return kWords[indexOf(outcome)];
}

constexpr std::string_view spelling(Reason reason) {
  constexpr std::array<std::string_view, 8> kWords = {"done",   "check", "deadline",   "forbidden",
                                                      "change", "end",   "expression", "ambiguous"};
  return kWords[indexOf(reason)];
}

/// A piece of the scenario's text, on one line.
struct Quote {
  int line = 0;
  std::string text;
};

/// A variable (named without its $), or a part of a predicate.
struct NamedValue {
  std::string name;
  OwnedValue value;
};

/// Why a run ended as it did.
struct Witness {
  struct Window {
    std::string configuration;  ///< Empty in a scenario with no `config`.
    Time from = 0;
    std::optional<Time> to;  ///< Empty if it was still open.
  };
  struct TakenStep {
    std::uint32_t step = 0;     ///< Its number in the scenario's automaton.
    std::uint32_t operand = 0;  ///< That an `alt` or `opt` picked, from 0; one past the last if it picked none.
    Time time = 0;
    Quote statement;
    KeptEvent event;  ///< Empty for a `change`, `wait`, `await`, `alt` or `opt`.
  };

  /// The nodes that a `closure` went through, in order. A loop ends with the node that it began with.
  struct Path {
    std::string text;  ///< The closure, or the call of the `define` that holds it.
    std::vector<OwnedValue> nodes;
  };

  std::vector<Window> windows;
  std::vector<NamedValue> values;
  std::vector<TakenStep> taken;
  std::vector<Quote> awaited;  ///< The steps that were enabled at the end.
  /// The false check, the `within` that fired, the `consider` or the `without` form, the expression that could not
  /// be evaluated, or the configuration that stopped holding.
  std::optional<Quote> cause;
  std::string detail;             ///< An evaluation error's message.
  std::vector<NamedValue> parts;  ///< The values of a false predicate's parts.
  std::vector<NamedValue> state;  ///< What the last configuration read, such as `a.speed`, as it was at the end.
  std::vector<Path> paths;        ///< Of the closures in that configuration and in a false check.
  KeptEvent event;                ///< The event that was forbidden or ambiguous, or whose filter gave the error.
};

struct Verdict {
  std::size_t scenario = 0;  ///< Its place in the list that the engine was given.
  Outcome outcome = Outcome::Pass;
  Reason reason = Reason::Done;
  Time start = 0;
  Time time = 0;
  std::vector<NodeId> roles;  ///< In the order of the scenario's `roles`.
  std::optional<Witness> witness;
  std::optional<std::string> waived;  ///< Of a fail: the reason of the first waiver that accepts it.

  // Of an inconclusive run: as in a Witness.
  std::vector<Quote> awaited;
  std::optional<Quote> cause;

  // Of a pass, with EngineOptions::passDetails.
  std::optional<Time> assertStart;
  std::vector<NamedValue> values;
};

/// A complete match of a scenario's configuration sequence.
struct FoundMatch {
  std::size_t scenario = 0;
  std::vector<NodeId> roles;
  std::vector<Time> times;  ///< One per configuration of the sequence.
  std::optional<Time> end;
  std::vector<NamedValue> values;
};

}  // namespace termos
