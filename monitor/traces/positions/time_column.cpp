#include "traces/positions/time_column.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "traces/parsing/columns.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

template <typename Parse>
std::vector<Time> parseAll(const Texts& cells, std::string_view wanted, const Parse& parse) {
  std::vector<Time> times;
  times.reserve(cells.size());
  forEachRow(cells.size(), [&](std::size_t row) {
    const std::optional<Time> time = parse(cells[row]);
    if (!time) refuseText("the time", cells[row], wanted);
    times.push_back(*time);
  });
  return times;
}

/// Seconds, unless the number is a date from 1973 to 2100 in a finer unit, and far too large for seconds.
Duration guessUnit(std::string_view cell, double number, const Heading& heading) {
  constexpr double kFirstEpoch = 1e8;
  constexpr double kLastEpoch = 4.2e9;
  if (heading.key.starts_with("date") && number > 2e4 && number < 8e4) {
    throw RowError(0, fmt::format("the date \"{}\" looks like a spreadsheet's count of days; save it as a date, or "
                                  "pass --time-unit d or --time-unit s",
                                  cell));
  }
  if (std::abs(number) < 2 * kLastEpoch) return kSecond;
  for (Duration unit = 1'000'000; unit > 0; unit /= 1000) {
    const double seconds = number * static_cast<double>(unit) / kSecond;
    if (seconds >= kFirstEpoch && seconds <= kLastEpoch) return unit;
  }
  throw RowError(0, fmt::format("the time \"{}\" is too large for seconds, and no epoch time; name its unit with "
                                "--time-unit ms, us or ns",
                                cell));
}

std::vector<Time> readNumbers(const Texts& cells, double first, const Heading& heading, Decimals& decimals,
                              const TraceOptions& options) {
  std::optional<Duration> unit = parseTimeUnit(options.timeUnit.empty() ? heading.unit : options.timeUnit);
  if (!unit && !options.timeUnit.empty()) refuseText("--time-unit", options.timeUnit, "ns, us, ms, s, min, h or d");
  if (!unit) unit = guessUnit(cells.front(), first, heading);
  return parseAll(cells, "a number like the first row's, within 292 years of 0",
                  [&](std::string_view cell) { return parseTime(decimals.plain(cell), *unit); });
}

struct Reading {
  std::vector<Time> times;
  std::optional<RowError> error;
  bool usedOrder = false;
};

Reading readDatesAs(const Texts& cells, DateOrder order) {
  DateParser parser(order);
  Reading reading;
  try {
    reading.times =
        parseAll(cells, "seconds, a time of day, or a date such as 2024-03-01T12:30:00Z, in every row alike",
                 [&](std::string_view cell) { return parser.parse(cell); });
  } catch (const RowError& error) {
    reading.error = error;
  }
  reading.usedOrder = parser.usedOrder();
  return reading;
}

std::vector<Time> readDates(const Texts& cells, std::string_view flag) {
  if (!flag.empty() && flag != "dmy" && flag != "mdy") refuseText("--date-order", flag, "dmy or mdy");
  Reading reading = readDatesAs(cells, flag == "mdy" ? DateOrder::MonthFirst : DateOrder::DayFirst);
  if (flag.empty() && (reading.usedOrder || reading.error)) {
    Reading other = readDatesAs(cells, DateOrder::MonthFirst);
    if (!reading.error && !other.error && reading.times != other.times) {
      const auto row = std::ranges::mismatch(reading.times, other.times).in1 - reading.times.begin();
      throw RowError(row, fmt::format("\"{}\" may have the day or the month first, and no row settles it; choose with "
                                      "--date-order dmy or --date-order mdy",
                                      cells[row]));
    }
    if (reading.error && (!other.error || other.error->row > reading.error->row)) reading = std::move(other);
  }
  if (reading.error) throw RowError(*reading.error);
  return std::move(reading.times);
}

}  // namespace

TimeColumn readTimeColumn(const Texts& cells, std::string_view heading, Decimals& decimals,
                          const TraceOptions& options) {
  if (cells.empty()) return {};
  std::optional<double> first;
  forEachRow(1, [&](std::size_t row) { first = parseNumber(decimals.plain(cells[row])); });
  if (first) return {readNumbers(cells, *first, parseHeading(heading), decimals, options)};
  if (parseClock(cells.front())) return {parseAll(cells, "a time of day like the first row's", parseClock), true};
  return {readDates(cells, options.dateOrder)};
}

}  // namespace termos
