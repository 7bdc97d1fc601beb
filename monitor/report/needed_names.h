#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/event.h"
#include "language/kinds.h"
#include "language/scenario.h"
#include "report/written_names.h"

namespace termos {

/// A field of a message or of a table's rows or, with neither, an attribute.
struct DatumName {
  std::string name;
  std::optional<std::string> owner;    ///< The message or the table.
  EventKind kind = EventKind::Action;  ///< The event that shows it: Put for a row's field.

  bool isInRow() const { return kind == EventKind::Put; }

  friend auto operator<=>(const DatumName&, const DatumName&) = default;
};

/// A pattern, `=` or `includes`, which is always false unless the datum has the right kind of value.
struct Equation {
  DatumName datum;
  Kinds otherKinds = kAllKinds;    ///< Of the other side, as far as its text shows.
  std::optional<DatumName> other;  ///< If the other side is a datum too, or a variable that one binds.
  Span span;
};

/// What the input has to show for a scenario to see anything, and for the `on` rules that write what it reads.
struct NeededNames {
  struct Message {
    std::set<EventKind> kinds;  ///< Those that a step waits for. None if the scenario only forbids the message.
    std::set<EventKind> forbiddenKinds;
  };

  explicit NeededNames(const Scenario& scenario);

  /// Whether the scenario asks anywhere if the datum is there, with `has`.
  bool isGuarded(const DatumName& datum) const;
  bool reads(const StateName& name) const;

  std::map<std::string, Message> messages;
  std::set<DatumName> data;
  std::set<DatumName> guarded;
  std::set<std::string> tables;             ///< But for `link`. `has` guards none: a rule on routes needs some routes.
  std::set<std::string> updatedAttributes;  ///< Named by `updates`, which no `has` guards either.
  std::vector<const StateRule*> rules;      ///< Those that write what is read.
  std::vector<Equation> equations;
  std::set<std::string> linkLabels;
  bool links = false;  ///< From `link` events.
  bool positions = false;
  bool positionsGuarded = false;
  bool awaitsEvents = false;  ///< A step of the scenario itself waits for an event that is not forbidden.
};

}  // namespace termos
