#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "checker/value.h"

namespace termos::reference {

using Point = std::array<double, 3>;

/// A line of a trace. Nodes go by their ids, as text.
struct Event {
  enum class Kind : std::uint8_t { Position, Node, Leave, Link, Unlink, Send, Receive, Action, Tick };

  Kind kind = Kind::Tick;
  std::string node;
  std::optional<std::string> peer;
  std::string name;  ///< Or a link's label.
  Values fields;     ///< Or attributes.
  std::optional<Value> id;
  Point position{};
  Nanoseconds time = 0;
};

using Trace = std::vector<Event>;

/// By Event::Kind.
inline constexpr std::array kEventWords = {"position", "node",    "leave",  "link", "unlink",
                                           "send",     "receive", "action", "tick"};

inline bool isMessageOrAction(const Event& event) {
  return event.kind == Event::Kind::Send || event.kind == Event::Kind::Receive || event.kind == Event::Kind::Action;
}

}  // namespace termos::reference
