#include "traces/mapping/record_times.h"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "io/text.h"
#include "traces/parsing/columns.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/time_column.h"

namespace termos {
namespace {

/// "250ms", "1.5 s", or ns-3's "+2.5e+09ns".
std::optional<Time> parseTimeWithUnit(std::string_view text) {
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::optional<Duration> unit = parseTimeUnit(trimmed(text.substr(end)));
  const std::size_t first = text.starts_with('+') ? 1 : 0;
  return unit && end > first ? parseTime(text.substr(first, end - first), *unit) : std::nullopt;
}

/// A number as its digits and a power of ten.
struct DecimalDigits {
  explicit DecimalDigits(std::string_view number) : negative(number.starts_with('-')) {
    const std::size_t end = std::min(number.find_first_of("eE"), number.size());
    if (end < number.size())
      exponent = static_cast<int>(std::clamp(numberOf("an exponent", number.substr(end + 1)), -1e4, 1e4));
    if (number.find('.') < end) exponent -= static_cast<int>(end - number.find('.') - 1);
    for (const char c : number.substr(0, end)) {
      if (c >= '0' && c <= '9') digits += c;
    }
  }

  bool negative;
  std::string digits;
  int exponent = 0;
};

/// Multiplies as on paper, since a double has too few digits for a date in nanoseconds.
std::string exactProduct(const DecimalDigits& number, const DecimalDigits& scale) {
  const std::int64_t factor = integerOf("the scale", scale.digits);
  std::string digits = number.digits;
  std::int64_t carry = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carry += (*digit - '0') * factor;
    *digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  return fmt::format("{}{}{}e{}", number.negative != scale.negative ? "-" : "", carry, digits,
                     number.exponent + scale.exponent);
}

[[noreturn]] void refuseTimeOf(const Taken& taken, std::string_view why) {
  throw RecordError(taken.place, fmt::format("{} ({})", why, (*taken.rule)[EventPart::Time].place));
}

std::string hintAtMissing(const Taken& taken) {
  return fmt::format(
      R"(if it marks a lost message, write time = {{ from = "{}", missing = [{}] }}, and name that input under has)",
      taken.time->written, printable(taken.part(EventPart::Time)));
}

}  // namespace

RecordTimes::RecordTimes(const Mapping& mapping, TraceOptions options)
    : mapping_(mapping), options_(std::move(options)) {
  if (options_.timeUnit.empty()) options_.timeUnit = mapping.timeUnit;
  const std::string& format = mapping.timeFormat;
  for (std::size_t i = format.find('%'); i < format.size(); i = format.find('%', i + 1)) {
    i = format.find_first_not_of("EO*0123456789", i + 1);
    if (i == std::string::npos) break;
    specifiers_ += format[i];
  }
  countsDaysOfYear_ = formatHas("j") && !formatHas("deFDscx");
  if (!format.empty() && !formatHas("YyFDscx")) {
    cycleOfFormat_ = formatHas("bBhmj") ? Cycle::Year : formatHas("de") ? Cycle::Month : Cycle::Day;
  }
}

bool RecordTimes::formatHas(std::string_view specifiers) const {
  return specifiers_.find_first_of(specifiers) != std::string::npos;
}

/// The times that one pattern gave are read together, as a table's column is.
std::vector<Time> RecordTimes::read(std::span<const Taken> records, Decimals& decimals) {
  std::map<std::pair<std::string_view, double>, std::vector<std::size_t>> columns;
  for (std::size_t i = 0; i < records.size(); ++i) {
    columns[{records[i].time->written, (*records[i].rule)[EventPart::Time].scale.value_or(0)}].push_back(i);
  }
  std::vector<Time> times(records.size());
  std::vector<Cycle> cycles(records.size(), cycleOfFormat_);
  for (const auto& entry : columns) {
    const std::vector<std::size_t>& rows = entry.second;
    Texts cells;
    for (const std::size_t row : rows) cells.push_back(records[row].part(EventPart::Time));
    try {
      const TimeColumn column = readCells(cells, records[rows.front()], decimals);
      if (!column.warning.empty()) warnings_.emplace(Doubt::Column, column.warning);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        times[rows[i]] = column.times[i];
        if (column.clockOnly) cycles[rows[i]] = Cycle::Day;
      }
    } catch (const RowError& error) {
      refuseTimeOf(records[rows[error.row]], error.what());
    }
    const auto isMarker = [](std::string_view cell) { return cell == "-1" || cell == "-1.0"; };
    const auto marker = std::ranges::find_if(cells, isMarker);
    const auto isPlain = [&](std::string_view cell) { return isMarker(cell) || !cell.starts_with('-'); };
    if (marker != cells.end() && std::ranges::all_of(cells, isPlain)) {
      const Taken& taken = records[rows[static_cast<std::size_t>(marker - cells.begin())]];
      warnings_.emplace(Doubt::Marker, fmt::format("the -1 of line {} was read as a time; {}", taken.place.line,
                                                   hintAtMissing(taken)));
    }
  }
  if (cycleOfFormat_ == Cycle::Year) dropUnseenLeapDay(times);
  for (std::size_t i = 0; i < records.size(); ++i) times[i] = unwound(records[i], times[i], cycles[i]);
  checkAgainstSends(records, times);
  return times;
}

TimeColumn RecordTimes::readCells(const Texts& cells, const Taken& first, Decimals& decimals) const {
  const std::vector<TextPattern::Part>& parts = first.time->parts;
  const std::optional<std::size_t> input = parts.size() == 1 ? parts.front().input : std::nullopt;
  const std::string heading = input ? mapping_.inputs[*input].name : "";
  const auto readEach = [&](std::string_view wanted, const auto& parse) {
    TimeColumn column;
    forEachRow(cells.size(), [&](std::size_t row) {
      const std::optional<Time> time = parse(cells[row]);
      if (!time) refuseText("the time", cells[row], wanted);
      column.times.push_back(*time);
    });
    return column;
  };
  if (const std::optional<double> scale = (*first.rule)[EventPart::Time].scale) {
    const DecimalDigits factor(fmt::to_string(*scale));
    return readEach("a number that its scale brings within 292 years of 0", [&](std::string_view cell) {
      const std::optional<Duration> unit = options_.timeUnit.empty()
                                               ? parseHeading(heading).timeUnit().value_or(kSecond)
                                               : parseTimeUnit(options_.timeUnit);
      if (!unit) refuseText("--time-unit", options_.timeUnit, "ns, us, ms, s, min, h or d");
      const std::string_view number = decimals.plain(cell);
      return isNumber(number) ? parseTime(exactProduct(DecimalDigits(number), factor), *unit) : std::nullopt;
    });
  }
  if (!mapping_.timeFormat.empty()) {
    return readEach(mapping_.timeFormat, [&](std::string_view cell) { return parseByFormat(cell); });
  }
  if (parseTimeWithUnit(cells.front())) return readEach("a number with a unit, like the first", parseTimeWithUnit);
  return readTimeColumn(cells, heading, {}, decimals, options_);
}

/// A date without a year counts from the start of a leap year.
std::optional<Time> RecordTimes::parseByFormat(std::string_view text) const {
  const std::string& format = mapping_.timeFormat;
  const bool lacksYear = cycleOfFormat_ == Cycle::Year;
  const std::string whole(text);
  absl::Time time;
  if (!absl::ParseTime(lacksYear ? "%Y " + format : format, lacksYear ? "1972 " + whole : whole, &time, nullptr)) {
    return std::nullopt;
  }
  if (lacksYear) time -= absl::Hours(2 * 365 * 24);
  if (countsDaysOfYear_) {
    // Abseil passes over %j.
    std::tm parts{};
    if (strptime(whole.c_str(), format.substr(0, format.find("%j") + 2).c_str(), &parts) == nullptr)
      return std::nullopt;
    time += absl::Hours(24) * parts.tm_yday;
  }
  const Time nanoseconds = absl::ToUnixNanos(time);
  return nanoseconds == kBeforeAll || nanoseconds == kAfterAll ? std::nullopt : std::optional(nanoseconds);
}

void RecordTimes::dropUnseenLeapDay(std::vector<Time>& times) {
  const Time leapDay = countsDaysOfYear_ ? 365 : 31 + 28;
  sawLeapDay_ = sawLeapDay_ || std::ranges::any_of(times, [&](Time time) { return time / kDay == leapDay; });
  for (Time& time : times) {
    if (!sawLeapDay_ && time / kDay > leapDay) time -= kDay;
  }
}

/// A time that falls by more than half a cycle has begun the next. A table's rows, though, may be in any order.
Time RecordTimes::unwound(const Taken& taken, Time time, Cycle cycle) {
  const Duration length = kDay * (cycle == Cycle::Day ? 1 : cycle == Cycle::Month ? 31 : sawLeapDay_ ? 366 : 365);
  // A stopwatch runs past 24:00:00, and a zone moves a time by less than a day.
  if (cycle == Cycle::None || time < -kDay || time >= length + (cycle == Cycle::Day ? 0 : kDay)) return time;
  if (passed_ > 0 && time - *before_ > length - kHour) return passed_ - length + time;  // Written a little late.
  const bool fell = std::exchange(before_, time).value_or(time) - time > length / 2;
  const bool sameNode = std::exchange(nodeBefore_, taken.part(EventPart::Node)) == taken.part(EventPart::Node);
  if (!fell) return passed_ + time;
  const std::string_view turn = cycle == Cycle::Day ? "midnight" : cycle == Cycle::Year ? "New Year" : "a month's end";
  const bool inOrder = mapping_.format != Mapping::Format::Csv || mapping_.sorted;
  if (cycle == Cycle::Month || (!inOrder && sameNode) || passed_ > kAfterAll - 3 * length) {
    refuseTimeOf(taken, fmt::format("the time passes {}; the records need their whole dates", turn));
  }
  if (inOrder) passed_ += length;
  warnings_.emplace(
      Doubt::Cycle,
      inOrder ? fmt::format("the time falls at line {}, which was taken to be past {}", taken.place.line, turn)
              : fmt::format("the time falls at line {}; if it passes {} there, the rows need their whole dates",
                            taken.place.line, turn));
  return passed_ + time;
}

/// Where one record gives both, a receive before the send is a mark for "never", or comes of two clocks.
void RecordTimes::checkAgainstSends(std::span<const Taken> records, const std::vector<Time>& times) {
  for (std::size_t i = 1; i < records.size(); ++i) {
    const std::size_t send = records[i].kind == EventKind::Send ? i : i - 1;
    const std::size_t receive = send == i ? i - 1 : i;
    const Taken& taken = records[receive];
    if (records[send].kind != EventKind::Send || taken.kind != EventKind::Receive ||
        records[send].place.line != taken.place.line || records[send].place.file != taken.place.file ||
        records[send].part(EventPart::Node) == taken.part(EventPart::Node) || times[receive] >= times[send]) {
      continue;
    }
    const std::optional<double> number = parseNumber(taken.part(EventPart::Time));
    if (times[send] >= 0 && number && (*number == 0 || *number <= -1)) {
      refuseTimeOf(taken, fmt::format("the receive's time is before its send; {}", hintAtMissing(taken)));
    }
    warnings_.emplace(
        Doubt::Skew,
        fmt::format("at line {} the receive is before its send; do the nodes' clocks differ?", taken.place.line));
  }
}

std::vector<std::string> RecordTimes::warnings() const {
  std::vector<std::string> all;
  for (const auto& [doubt, warning] : warnings_) all.push_back(warning);
  return all;
}

}  // namespace termos
