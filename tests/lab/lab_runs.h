#pragma once

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/process.h"

namespace termos::testing {

using Json = nlohmann::json;
using Events = std::vector<Json>;

inline Events eventsIn(std::string_view trace) {
  Events events;
  for (const std::string& line : splitLines(trace)) events.push_back(Json::parse(line));
  return events;
}

/// Whether `whole` has all that the object `part` has.
inline bool hasAllOf(const Json& whole, const Json& part) {
  if (!part.is_object()) return whole == part;
  for (const auto& [key, value] : part.items()) {
    if (!whole.contains(key) || !hasAllOf(whole[key], value)) return false;
  }
  return true;
}

/// Those that have all of the JSON object `pattern`.
inline Events like(const Events& events, std::string_view pattern) {
  const Json part = Json::parse(pattern);
  Events found;
  for (const Json& event : events) {
    if (hasAllOf(event, part)) found.push_back(event);
  }
  return found;
}

inline Events between(Events events, double from, double to) {
  std::erase_if(events, [&](const Json& event) { return event["t"] < from || event["t"] > to; });
  return events;
}

/// What each event has at a JSON pointer, as a compact JSON list.
inline std::string column(const Events& events, const std::string& pointer) {
  Json values = Json::array();
  for (const Json& event : events) values.push_back(event.value(Json::json_pointer(pointer), Json()));
  return values.dump();
}

/// A test must hold on a loaded machine, so only those about lateness limit it.
inline Words labCommand(const std::string& file, const Words& options = {}) {
  Words command = {program("termos-lab"), file, "--set", "max_lag=1000"};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

/// `termos watch`, with its summary on standard output.
inline Words watching(Words arguments, const Words& lab) {
  arguments.insert(arguments.begin(), {program(), "watch"});
  arguments.insert(arguments.end(), {"--summary", "-", "--"});
  arguments.insert(arguments.end(), lab.begin(), lab.end());
  return arguments;
}

struct LabFolder {
  std::string write(std::string_view text) const { return folder.write("lab.toml", text); }

  /// Its events go to standard output.
  Finished attempt(std::string_view text, Words options = {}) const {
    options.insert(options.end(), {"-o", "-"});
    return run(labCommand(write(text), options));
  }

  Events succeed(std::string_view text, const Words& options = {}) const {
    const Finished finished = attempt(text, options);
    REQUIRE_MESSAGE(finished.status == 0, finished.err);
    return eventsIn(finished.out);
  }

  TemporaryFolder folder;
};

/// Nodes that run nothing.
inline const std::string kIdle = "program = 'idle'\nprograms.idle = {}\n";

}  // namespace termos::testing
