#pragma once

// The two questions from which the page builds all its exploring: which events fit a filter, and what the nodes had at
// one time. A report has no server to ask, so page/held_events.ts answers them in the same way from the events inside
// it.

#include <string>
#include <utility>
#include <vector>

#include "history/past.h"

namespace termos {

/// An event fits if it fits each list that is not empty.
struct PageFilter {
  std::vector<std::string> nodes;     ///< It happens at one of them. A link's change happens at both its ends.
  std::vector<std::string> kinds;     ///< Its kind is one of them.
  std::vector<std::string> words;     ///< Its kind or its name is one of them.
  std::vector<std::string> unwanted;  ///< Neither is one of these.
  /// It has all of these fields, with these values or with sets that include them. Text may come with or without
  /// quotes. The name "key" also stands for a row's key, "#" for a message's id, "a|b" for either name, and "*" for
  /// any.
  std::vector<std::pair<std::string, std::string>> values;
};

struct EventQuery {
  PageFilter filter;
  Time from = kBeforeAll;
  Time to = 0;
  /// Of too many events, the last `before` up to this time are given, and the first `after` that follow it.
  Time around = 0;
  std::size_t before = 0;
  std::size_t after = 0;
};

/// The events in the input's order, and how many were left out at each end. A receive has the values of its send too,
/// since a trace need not repeat them. Throws Error as Past does.
std::string eventsJson(const EventQuery& query, const Past& past, const Symbols& symbols);

/// The state at `time`, as those of the events that would build it that fit.
std::string factsJson(Time time, const PageFilter& filter, const Past& past, const Symbols& symbols);

}  // namespace termos
