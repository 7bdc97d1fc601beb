#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/event.h"
#include "traces/parsing/time_column.h"

namespace termos {

/// Holds the unit of a table's times against how its nodes move. A drone that flies 0.25 m at 5 m/s between two rows
/// took 50 ms, and if their times differ by 50000, those are microseconds.
class PaceCheck {
 public:
  /// Finds the speed, or its components, among the headings of the attributes.
  PaceCheck(const std::vector<std::string>& names, const std::vector<std::size_t>& attributes);

  /// Rows come in order of time, with positions in metres. `attributes` are by their places in the constructor's list.
  void add(NodeId node, Time time, Position position, std::span<const Value> attributes);

  /// A warning, or nothing. Throws Error if the unit was a guess and the speeds prove another one.
  std::string judge(const TimeColumn& column);

 private:
  struct Fix {
    Time time = 0;
    Position position;
    double speed = 0;
  };

  std::string judgeBySpeeds(const TimeColumn& column);

  std::optional<std::size_t> speed_;
  std::array<std::optional<std::size_t>, 3> velocity_;
  std::string speedName_;
  absl::flat_hash_map<NodeId, Fix> latest_;
  // For each move of a node:
  std::vector<double> seconds_;
  std::vector<double> impliedSpeeds_;
  std::vector<double> stretches_;  ///< How long it took by the speed in the table, over how long by the times.
};

}  // namespace termos
