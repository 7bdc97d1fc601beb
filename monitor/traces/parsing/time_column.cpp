#include "traces/parsing/time_column.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/text.h"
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
Duration guessUnit(std::string_view cell, double number) {
  constexpr double kFirstEpoch = 1e8;
  constexpr double kLastEpoch = 4.2e9;
  if (std::abs(number) < 2 * kLastEpoch) return kSecond;
  for (Duration unit = 1'000'000; unit > 0; unit /= 1000) {
    const double seconds = number * static_cast<double>(unit) / kSecond;
    if (seconds >= kFirstEpoch && seconds <= kLastEpoch) return unit;
  }
  throw RowError(0, fmt::format("the time \"{}\" is too large for seconds, and no epoch time; name its unit with "
                                "--time-unit ms, us or ns",
                                cell));
}

std::vector<Time> parseNumbers(const Texts& cells, Duration unit, Decimals& decimals) {
  return parseAll(cells, "a number like the first row's, within 292 years of 0", [&](std::string_view cell) {
    std::optional<Time> time = parseTime(decimals.plain(cell), unit);
    // A spreadsheet keeps milliseconds. The rest is the rounding of its count of days.
    constexpr Duration kKept = kSecond / 1000;
    if (time && unit == kDay && *time > 0 && *time < kAfterAll - kKept) *time = (*time + kKept / 2) / kKept * kKept;
    return time;
  });
}

/// The distinct times in order, as seconds.
std::vector<double> distinctSeconds(std::vector<Time> times) {
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());
  std::vector<double> seconds(times.size());
  std::ranges::transform(times, seconds.begin(), [](Time time) { return static_cast<double>(time) / kSecond; });
  return seconds;
}

std::vector<double> gapsOf(std::vector<double> numbers) {
  std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
  numbers.erase(numbers.begin());
  return numbers;
}

/// A spreadsheet counts days from 1900, and a time of day is a fraction: 45356.5208333333 is 12:30 on 5 March 2024.
/// Read as seconds, such numbers have odd decimals and lie close together; as days they are whole seconds.
void checkForDays(TimeColumn& column, std::string_view firstCell, const Heading& heading) {
  const std::vector<double> days = distinctSeconds(column.times);
  const bool dates = days.front() > 2e4 && days.back() < 8e4;
  const bool odd = std::ranges::any_of(column.times, [](Time time) { return time % (kSecond / 10'000) != 0; });
  const auto isWholeSecond = [](double day) { return std::abs(std::remainder(day * 86'400, 1)) < 0.05; };
  // Four decimals, a spreadsheet's usual display, are within 4.3 s of the truth.
  const auto isWholeMinute = [](double day) { return std::abs(std::remainder(day * 86'400, 60)) < 4.4; };
  const double step = days.size() > 1 ? std::ranges::min(gapsOf(days)) * 86'400 : 0;
  const bool logged = odd && step > 0.9 && std::ranges::all_of(days, isWholeSecond) &&
                      (dates ? step < 301 : days.front() >= 0 && days.back() < 1 && step < 61);
  const std::string why = fmt::format(
      "the time \"{}\" looks like a spreadsheet's count of days; save it as a date, or pass --time-unit d or "
      "--time-unit s",
      firstCell);
  if (logged || (dates && heading.key.starts_with("date"))) throw RowError(0, why);
  const bool wholeMinutes = days.size() > 2 && step > 50 && step < 700 && std::ranges::all_of(days, isWholeMinute);
  if (dates && (odd || wholeMinutes) && days.back() - days.front() < 366) column.warning = why;
  const bool otherDays =
      (days.front() > 7.1e5 && days.back() < 7.7e5) || (days.front() > 2.44e6 && days.back() < 2.5e6);
  if (otherDays && odd && step > 0.9 && step < 301 && std::ranges::all_of(days, isWholeSecond)) {
    column.warning = fmt::format(
        "the time \"{}\" looks like a Julian day or MATLAB's datenum; save it as a date, or pass --time-unit s",
        firstCell);
  }
}

/// Receivers write 12:30:59 as 123059, and then the next second is 41 later.
void checkForClocks(TimeColumn& column, std::string_view firstCell) {
  const auto isClock = [](Time time) {
    const Time number = time / kSecond;
    return number >= 10'000 && number < 240'000 && number % 100 < 60 && number / 100 % 100 < 60;
  };
  if (!std::ranges::all_of(column.times, isClock)) return;
  const std::vector<double> numbers = distinctSeconds(column.times);
  std::vector<double> seconds = numbers;
  for (double& each : seconds) each -= 40 * std::floor(each / 100) + 2400 * std::floor(each / 10'000);
  if (numbers.size() < 3 || std::ranges::max(gapsOf(seconds)) > 15 || std::ranges::max(gapsOf(numbers)) < 40) return;
  column.warning = fmt::format(
      "the time \"{}\" was read as seconds, but the column runs like HHMMSS; write it as HH:MM:SS, or pass --time-unit "
      "s",
      firstCell);
}

/// Brackets hold a zone, a scale or a format as often as a unit.
std::string warnOfUnknownUnit(std::string_view name, const Heading& heading) {
  const auto isNoUnit = [](const std::string& word) { return isAmong(word, "utc gmt unix epoch posix local gps sim"); };
  if (heading.unit.empty() || isNoUnit(heading.words.back())) return "";
  return fmt::format("the unit of \"{}\" is not known; --time-unit or the heading may name ns, us, ms, s, min, h or d",
                     shortened(printable(name), 40));
}

TimeColumn readNumbers(const Texts& cells, double first, std::string_view name, Decimals& decimals,
                       const TraceOptions& options) {
  const Heading heading = parseHeading(name);
  TimeColumn column{.unit = heading.timeUnit()};
  if (!options.timeUnit.empty()) {
    const std::optional<Duration> chosen = parseTimeUnit(options.timeUnit);
    if (!chosen) refuseText("--time-unit", options.timeUnit, "ns, us, ms, s, min, h or d");
    if (column.unit && column.unit != chosen) {
      column.warning = fmt::format("--time-unit {} overrules the heading \"{}\"", options.timeUnit, printable(name));
    }
    column.unit = chosen;
  }
  column.unitIsGuessed = !column.unit;
  if (column.unitIsGuessed) column.unit = guessUnit(cells.front(), first);
  column.times = parseNumbers(cells, *column.unit, decimals);
  if (column.warning.empty()) column.warning = decimals.warnOfThousands(cells);
  if (column.unitIsGuessed && column.unit == kSecond) {
    if (column.warning.empty()) column.warning = warnOfUnknownUnit(name, heading);
    checkForClocks(column, cells.front());
    checkForDays(column, cells.front(), heading);
  }
  return column;
}

/// 20240301123000 or 202403011230, which as epoch times would lie in the 1970s, and under a date's heading 20240301.
bool areCompactDates(const Texts& cells, const Heading& heading) {
  const std::size_t size = cells.front().size();
  if (heading.timeUnit() || (size != 14 && size != 12 && (size != 8 || !heading.key.starts_with("date")))) return false;
  DateParser parser(DateOrder::DayFirst);
  return std::ranges::all_of(cells, [&](std::string_view cell) {
    return cell.size() == size && parseInteger(cell) && (cell.starts_with("19") || cell.starts_with("20")) &&
           parser.parse(cell);
  });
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

TimeColumn readTimeColumn(const Texts& cells, std::string_view heading, const Texts& dates, Decimals& decimals,
                          const TraceOptions& options) {
  if (cells.empty()) return {};
  std::optional<double> first;
  forEachRow(1, [&](std::size_t row) { first = parseNumber(decimals.plain(cells[row])); });
  if (first && (!options.timeUnit.empty() || !areCompactDates(cells, parseHeading(heading)))) {
    return readNumbers(cells, *first, heading, decimals, options);
  }
  if (!parseClock(cells.front())) return {readDates(cells, options.dateOrder)};
  if (dates.empty())
    return {.times = parseAll(cells, "a time of day like the first row's", parseClock), .clockOnly = true};
  Arena texts;
  Texts joined(cells.size());
  std::ranges::transform(dates, cells, joined.begin(), [&](std::string_view date, std::string_view clock) {
    return texts.copy(fmt::format("{} {}", date, clock));
  });
  return {readDates(joined, options.dateOrder)};
}

TimeColumn readDurationColumn(const Texts& cells, std::string_view heading, const TimeColumn& starts,
                              Decimals& decimals) {
  if (cells.empty()) return {};
  TimeColumn column;
  if (parseClock(cells.front())) {
    column.times = parseAll(cells, "a duration like the first row's", parseClock);
    if (std::ranges::count(cells.front(), ':') == 1 && cells.front().find('.') == std::string_view::npos) {
      column.warning =
          fmt::format("the duration \"{}\" was read as hours and minutes; HH:MM:SS is clear", cells.front());
    }
  } else {
    const Heading parsed = parseHeading(heading);
    const Duration unit = parsed.timeUnit().value_or(starts.unit.value_or(kSecond));
    column.times = parseNumbers(cells, unit, decimals);
    if (!parsed.timeUnit()) column.warning = warnOfUnknownUnit(heading, parsed);
    if (!parsed.timeUnit() && unit != kSecond && starts.unitIsGuessed) {
      column.warning = fmt::format(
          "the durations were read in steps of {}, like the starts; a heading such as "
          "duration_s names another unit",
          formatDuration(unit));
    }
  }
  forEachRow(cells.size(), [&](std::size_t row) {
    if (column.times[row] < 0) refuseText("the duration", cells[row], "0 or more");
  });
  return column;
}

std::string holdAgainstRemarks(const TimeColumn& column, std::string_view head) {
  if (!column.unitIsGuessed || column.unit != kSecond) return "";
  static const RE2 kRemark(
      R"((?i)\b(?:time|timestamp|unit)s?(?: are| is| given| units?)*(?: in |\s*[:=(\[]\s*)(\pL+))");
  for (const std::string_view line : firstLines(head)) {
    std::string word;
    if (!RE2::PartialMatch({line.data(), line.size()}, kRemark, &word)) continue;
    absl::AsciiStrToLower(&word);
    if (parseTimeUnit(word).value_or(kSecond) == kSecond) continue;
    return fmt::format("the times were read as seconds, but the file says \"{}\"; pass --time-unit {} or --time-unit s",
                       shortened(printable(trimmed(line)), 60), word);
  }
  return "";
}

void checkDays(const TimeColumn& column, const Texts& dates, std::span<const NodeId> tracks) {
  const bool datesAreLeftOut = !dates.empty() && column.unit;
  if (!column.clockOnly && !datesAreLeftOut) return;
  absl::flat_hash_map<NodeId, std::size_t> rowBefore;
  forEachRow(column.times.size(), [&](std::size_t row) {
    constexpr Time kFirstEpoch = 100'000'000 * kSecond;
    const NodeId track = tracks.empty() ? NodeId::None : tracks[row];
    const std::size_t before = std::exchange(rowBefore.try_emplace(track, row).first->second, row);
    const Time time = column.times[row];
    if (column.clockOnly && column.times[before] - 23 * kHour > time) {
      throw Error("the time of day passes midnight; the rows need their dates");
    }
    if (datesAreLeftOut && time <= column.times[before] && time < kFirstEpoch && dates[row] != dates[before]) {
      throw Error(
          "the time begins anew on another date; write it as HH:MM:SS, or pass --columns date= to ignore the dates");
    }
  });
}

}  // namespace termos
