#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/event.h"
#include "language/kinds.h"
#include "language/scenario.h"

namespace termos {

/// A field of a message or, with no message, an attribute.
struct DatumName {
  std::string name;
  std::optional<std::string> message;
  EventKind kind = EventKind::Action;

  friend auto operator<=>(const DatumName&, const DatumName&) = default;
};

/// A pattern, `=` or `includes`, which is always false unless the datum has the right kind of value.
struct Equation {
  DatumName datum;
  Kinds otherKinds = kAllKinds;    ///< Of the other side, as far as its text shows.
  std::optional<DatumName> other;  ///< If the other side is a datum too, or a variable that one binds.
  Span span;
};

/// What the input has to show for a scenario to see anything.
struct NeededNames {
  struct Message {
    std::set<EventKind> kinds;  ///< Those that a step waits for. None if the scenario only forbids the message.
    std::set<EventKind> forbiddenKinds;
  };

  explicit NeededNames(const Scenario& scenario);

  /// Whether the scenario asks anywhere if the datum is there, with `has`.
  bool isGuarded(const DatumName& datum) const { return guarded.contains({datum.message, datum.name}); }
  bool awaitsEvents() const;

  std::map<std::string, Message> messages;
  std::set<DatumName> data;
  std::set<std::pair<std::optional<std::string>, std::string>> guarded;
  std::vector<Equation> equations;
  std::set<std::string> linkLabels;
  bool links = false;  ///< From `link` events.
  bool positions = false;
  bool positionsGuarded = false;
};

}  // namespace termos
