#pragma once

// The first half of section 5 of the language: a scenario's statements as a partial order of steps.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "checker/declarations.h"

namespace termos::reference {

/// The steps from `first` up to, but without, `last`.
struct StepRange {
  std::size_t first = 0;
  std::size_t last = 0;
};

struct Step {
  enum class Kind : std::uint8_t {
    Event,    ///< The first event of `statement`.
    Receive,  ///< At the one of `roles`, of the send that step `partner` took.
    Single,   ///< A `check`, `await`, `wait`, `let` or `change`.
    Entry,    ///< Of a fragment, whose exit is `partner`.
    Exit,
  };

  Kind kind = Kind::Event;
  const syntax::Statement* statement = nullptr;
  std::set<std::string> roles;
  std::set<std::size_t> after;                ///< The steps that must be taken or dropped first.
  std::map<std::string, std::size_t> labels;  ///< Those in scope, each with its step.
  std::size_t partner = 0;
  std::vector<StepRange> operands;  ///< Of an Entry.
};

struct Steps {
  std::vector<Step> steps;         ///< In the order of the text, with each `repeat` written out.
  std::size_t leadingChanges = 0;  ///< They only select the match, and have no steps.
  bool startedByEvents = false;
};

Steps orderSteps(const syntax::Scenario& scenario, const Declarations& declared);

}  // namespace termos::reference
