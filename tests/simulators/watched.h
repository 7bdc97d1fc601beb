#pragma once

#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/process.h"

namespace termos::testing {

using Json = nlohmann::json;
using Events = std::vector<Json>;

/// A `termos watch` that records, and what it found.
class Watch {
 public:
  /// Runs the simulator under it, to the end.
  Watch(const Words& scenariosAndOptions, const Words& simulator);
  /// Waits for a simulation in this process, to which it gives TERMOS_ENDPOINT. Call finish() after that has run.
  Watch();
  void finish();

  Finished result;

  /// How many of the scenario's runs ended with this verdict.
  int count(const std::string& scenario, const std::string& verdict) const;
  Json scenarios() const;
  std::vector<Json> failures(const std::string& scenario) const;
  Events events() const;

 private:
  Words command(const Words& scenariosAndOptions) const;

  TemporaryFolder folder_;
  std::optional<Process> monitor_;
};

/// The tallies of a replay of these events.
Json replay(const Words& scenariosAndOptions, const Events& events);

/// The events of a trace in any format.
Events eventsOf(const std::string& trace);

/// As from a source that has no fields or attributes of these names.
Events lacking(Events events, const Words& names);

/// Those that have all the members of `pattern`.
Events select(const Events& events, const Json& pattern);

/// A file of the road that the examples drive on.
std::string roadFile(const std::string& name);

/// A scenario file that any input satisfies.
std::string idleScenario();

}  // namespace termos::testing
