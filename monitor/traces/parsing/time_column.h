#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/event.h"
#include "traces/parsing/decimals.h"
#include "traces/parsing/kept_rows.h"
#include "traces/trace_options.h"

namespace termos {

struct TimeColumn {
  std::vector<Time> times;
  std::optional<Duration> unit;  ///< If the cells are numbers.
  bool unitIsGuessed = false;    ///< Neither the heading nor --time-unit named it.
  bool clockOnly = false;        ///< Times of day without a date.
  std::string warning;
};

/// Reads numbers, clock readings or dates, whichever the first cell is. A clock reading is joined to its row's cell of
/// `dates`, unless that is empty. The column as a whole decides the unit of an epoch time, and whether the day or the
/// month comes first. Throws RowError.
TimeColumn readTimeColumn(const Texts& cells, std::string_view heading, const Texts& dates, Decimals& decimals,
                          const TraceOptions& options);

/// Reads lengths of time: clock readings, or numbers in the unit of the heading or else of `starts`. Throws RowError.
TimeColumn readDurationColumn(const Texts& cells, std::string_view heading, const TimeColumn& starts,
                              Decimals& decimals);

/// A warning if the times were taken for seconds, and a title or a comment in `head` names another unit.
std::string holdAgainstRemarks(const TimeColumn& column, std::string_view head);

/// Throws RowError where a track's time begins anew with a day that is not part of it. With no `tracks`, all is one.
void checkDays(const TimeColumn& column, const Texts& dates, std::span<const NodeId> tracks);

}  // namespace termos
