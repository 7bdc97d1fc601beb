#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lab/schedule/change.h"

namespace termos::lab {

/// No time in a lab is longer, so that sums of times cannot overflow.
inline constexpr double kLongestSeconds = 1e9;

/// What the fields of a `fault` action mean.
struct Fault {
  enum class Kind : std::uint8_t { Drop, Impair, OneWay, TwoWay, Kill, Start, Restart, Pause, Resume };

  Kind kind = Kind::Drop;
  std::optional<Duration> lasts;

  // Of a drop.
  std::string message;  ///< Empty for any.
  NamedValues where;
  std::int64_t nth = 1;
  std::int64_t count = 1;

  // Of an impairment.
  double loss = 0;
  Duration delay = 0;
  Duration jitter = 0;
  std::optional<std::int64_t> seed;
};

/// A field `where.dst` of a drop is a condition on the message's field `dst`.
inline constexpr std::string_view kWherePrefix = "where.";

/// Throws Error with the cause, and no place.
Fault faultIn(const Change& change);

/// Throws Error, with no place, unless the hub can give a message this name.
void checkMessageName(const std::string& name);

std::string_view spelling(Fault::Kind kind);

/// A fault that has no field but its kind.
Change plainFault(Time time, Fault::Kind kind, std::string node, std::string peer = {});

}  // namespace termos::lab
