#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "checker/value.h"

namespace termos::reference {

using Point = std::array<double, 3>;

/// A line of a trace, or an update. Nodes go by their ids, as text.
struct Event {
  enum class Kind : std::uint8_t {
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
    Update
  };

  Kind kind = Kind::Tick;
  std::string node;
  std::optional<std::string> peer;
  std::string name;  ///< Of a message, action, table or updated attribute, or a link's label.
  Values fields;     ///< Or attributes.
  std::optional<Value> id;
  Point position{};
  Nanoseconds time = 0;
  std::optional<Value> key;  ///< Of a row.
};

using Trace = std::vector<Event>;

/// By Event::Kind.
inline constexpr std::array kEventWords = {"position", "node",   "leave", "link", "unlink", "send",
                                           "receive",  "action", "tick",  "put",  "erase"};

inline bool isMessageOrAction(const Event& event) {
  return event.kind == Event::Kind::Send || event.kind == Event::Kind::Receive || event.kind == Event::Kind::Action;
}

inline bool changesRow(const Event& event) {
  return event.kind == Event::Kind::Put || event.kind == Event::Kind::Erase;
}

}  // namespace termos::reference
