#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/event.h"
#include "core/symbols.h"

namespace termos::lab {

using NamedValues = std::map<std::string, OwnedValue>;

/// The name of the action that stands for a fault in a trace.
inline constexpr std::string_view kFaultAction = "fault";
/// The attribute that names a node's program.
inline constexpr const char* kProgramAttribute = "program";

/// One line of a schedule: an event that owns all its parts. An action is a fault.
struct Change {
  Time time = 0;
  EventKind kind = EventKind::Tick;
  std::string node;
  std::string peer;  ///< Empty if there is none.
  NamedValues fields;
  Position position;
};

/// As a line of a JSON Lines trace, with its line end.
std::string jsonLine(const Change& change);

}  // namespace termos::lab
