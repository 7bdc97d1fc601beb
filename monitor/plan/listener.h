#pragma once

#include <optional>
#include <vector>

#include "core/event.h"
#include "core/verdict.h"
#include "plan/formula.h"
#include "plan/graphs.h"

namespace termos {

/// The update of a row has its key among its fields, under this name.
inline constexpr std::string_view kKeyField;

/// Recognises one event: for a step to take, for a `consider` or `without` to forbid, or for an `on` rule.
struct Listener {
  enum class Peer : std::uint8_t { Any, Missing, MissingOrRole };
  struct Filter {
    NameId field = NameId::None;
    Formula value;
    bool simple = false;
    bool fixed = false;  ///< The value is known before the event comes, unless it is a variable still to be bound.
    RoleSet roles = 0;   ///< That the value names.
  };
  /// A part of `where` that is true only if what `ofEvent` gives equals what the run knows.
  struct Key {
    Formula ofEvent;
    Filter ofRun;
  };

  std::uint32_t number = 0;  ///< Its place in Steps::listeners.
  StepId step = 0;           ///< The step that takes the event, or the entry of the fragment that forbids it.
  bool forbids = false;

  EventKind kind = EventKind::Action;
  NameId name = NameId::None;
  Role role = 0;
  Peer peer = Peer::Any;
  Role peerRole = 0;
  std::optional<Label> sameIdAs;  ///< The send that this receive belongs to.
  std::optional<Label> label;
  std::vector<Filter> filters;
  std::optional<Formula> where;
  std::vector<Formula> sieve;   ///< The first parts of `where`, as far as they read only the event.
  std::optional<Key> whereKey;  ///< The next part, if it is one.
  Reads reads;                  ///< Of the filters and `where`.
  Quote quote;

  bool awaitsUpdates() const { return kind == EventKind::Update || kind == EventKind::RowUpdate; }
  /// Whether it takes nothing of a run but the node in `role` to tell if an event fits.
  bool isSelfContained() const;
};

/// For the form's first event.
Listener compileListener(const EventForm& form, const Scenario& scenario, Names& names);

}  // namespace termos
