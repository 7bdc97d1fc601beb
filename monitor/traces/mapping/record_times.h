#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "traces/mapping/records.h"
#include "traces/parsing/decimals.h"

namespace termos {

struct TimeColumn;

/// Reads the times that a mapping's rules took, and counts the days or years that they leave out.
class RecordTimes {
 public:
  RecordTimes(const Mapping& mapping, TraceOptions options);

  /// One for each. The records follow those of the call before. Throws RecordError.
  std::vector<Time> read(std::span<const Taken> records, Decimals& decimals);
  /// The first of each kind.
  std::vector<std::string> warnings() const;

 private:
  /// After which a time begins anew, as it is written.
  enum class Cycle : std::uint8_t { None, Day, Month, Year };
  enum class Doubt : std::uint8_t { Column, Marker, Cycle, Skew };

  bool formatHas(std::string_view specifiers) const;
  std::optional<Time> parseByFormat(std::string_view text) const;
  TimeColumn readCells(const Texts& cells, const Taken& first, Decimals& decimals) const;
  void dropUnseenLeapDay(std::vector<Time>& times);
  Time unwound(const Taken& taken, Time time, Cycle cycle);
  void checkAgainstSends(std::span<const Taken> records, const std::vector<Time>& times);

  const Mapping& mapping_;
  TraceOptions options_;
  std::string specifiers_;  ///< The letters of time_format.
  Cycle cycleOfFormat_ = Cycle::None;
  bool countsDaysOfYear_ = false;
  bool sawLeapDay_ = false;
  Duration passed_ = 0;  ///< The days or years before the current one.
  std::optional<Time> before_;
  std::string nodeBefore_;
  std::map<Doubt, std::string> warnings_;
};

}  // namespace termos
