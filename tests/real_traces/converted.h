#pragma once

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include "support/process.h"

namespace termos::testing {

using Json = nlohmann::json;

/// Runs a program that must succeed in the folder, and gives its output.
inline std::string make(const TemporaryFolder& folder, const Words& command) {
  const Finished result = run(command, {}, {.folder = folder.path()});
  REQUIRE_MESSAGE(result.status == 0, command.front(), ": ", result.out, result.err);
  return result.out;
}

/// The events of `termos convert`, which must have nothing to remark.
inline std::vector<Json> converted(const TemporaryFolder& folder, Words arguments) {
  arguments.insert(arguments.begin(), {"convert", "-o", "-"});
  const Finished result = runTermos(arguments, {}, {.folder = folder.path()});
  REQUIRE_MESSAGE(result.status == 0, result.err);
  CHECK(result.err == "");
  std::vector<Json> events;
  for (const std::string& line : splitLines(result.out)) events.push_back(Json::parse(line));
  return events;
}

/// Where the events have put a node by that time.
inline std::pair<double, double> placeAt(const std::vector<Json>& events, const Json& node, double time) {
  const Json* last = nullptr;
  for (const Json& event : events) {
    if (event.at("t").get<double>() > time) break;
    if (event.contains("x") && event.at("node") == node) last = &event;
  }
  REQUIRE(last != nullptr);
  return {last->at("x"), last->at("y")};
}

inline double distance(std::pair<double, double> a, std::pair<double, double> b) {
  return std::hypot(a.first - b.first, a.second - b.second);
}

}  // namespace termos::testing
