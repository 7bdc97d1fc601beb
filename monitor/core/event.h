#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/ids.h"
#include "core/time.h"
#include "core/value.h"

namespace termos {

enum class EventKind : std::uint8_t {
  Position,
  Node,
  Leave,
  Link,
  Unlink,
  Send,
  Receive,
  Action,
  Tick,
  Put,
  Erase,
  // These two follow from the others, inside the engine. No input has them, and no output but a witness.
  Update,     ///< Of the attribute `name`, or of the position.
  RowUpdate,  ///< Of a row of the table `name`. An erased row has no fields.
};

/// The word that JSON Lines has under "event".
constexpr std::string_view spelling(EventKind kind) {
  constexpr std::array<std::string_view, 13> kWords = {"position", "node",    "leave",  "link", "unlink",
                                                       "send",     "receive", "action", "tick", "put",
                                                       "erase",    "update",  "update"};
  return kWords[indexOf(kind)];
}

constexpr bool changesRow(EventKind kind) { return kind == EventKind::Put || kind == EventKind::Erase; }
constexpr bool changesTopology(EventKind kind) { return kind <= EventKind::Unlink || changesRow(kind); }

/// Sends, receives and actions: what the steps of a scenario take.
constexpr bool isStepEvent(EventKind kind) { return kind >= EventKind::Send && kind <= EventKind::Action; }

/// The kinds that steps wait for: those three, and updates.
inline constexpr std::array kAwaitedKinds = {EventKind::Send, EventKind::Receive, EventKind::Action, EventKind::Update,
                                             EventKind::RowUpdate};
constexpr std::size_t placeAmongAwaited(EventKind kind) {
  return isStepEvent(kind) ? indexOf(kind) - indexOf(EventKind::Send) : indexOf(kind) - indexOf(EventKind::Update) + 3;
}

/// The built-in table of a node's neighbours, which no input may write.
inline constexpr std::string_view kLinkTable = "link";

/// In metres, and finite.
struct Position {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(const Position&, const Position&) = default;
};

/// A message's field or a node's attribute. The value is never missing, a duration or a real that is not finite.
struct Field {
  NameId name = NameId::None;
  Value value;
};

/// Plain data: what it points to lives with its batch.
struct Event {
  Time time = 0;
  EventKind kind = EventKind::Tick;
  NodeId node = NodeId::None;     ///< None only for a tick.
  NodeId peer = NodeId::None;     ///< The other end of a link (never `node`), or a message's next or last hop.
  NameId name = NameId::None;     ///< Of the message, action or table, or the link's label.
  std::span<const Field> fields;  ///< Or, of a position or node event, the attributes. No name comes twice.
  union {
    Value id{};  ///< Of a send, receive or action, if it has one. Or a row's key, which is never missing or a set.
    Position position;  ///< Of a position event.
  };

  /// Missing if the event has no such field.
  Value field(NameId wanted) const {
    for (const Field& candidate : fields) {
      if (candidate.name == wanted) return candidate.value;
    }
    return {};
  }
};

}  // namespace termos
