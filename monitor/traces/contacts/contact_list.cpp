#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "traces/contacts/contact_source.h"
#include "traces/contacts/link_state.h"
#include "traces/contacts/list_layout.h"
#include "traces/formats.h"
#include "traces/parsing/columns.h"
#include "traces/parsing/time_column.h"

namespace termos {
namespace {

/// A column of integers that went through floating point has 7.0 for 7.
std::string_view withoutZeroFraction(std::string_view id) {
  const std::string_view whole = id.substr(0, id.size() - 2);
  return id.ends_with(".0") && parseInteger(whole) ? whole : id;
}

Time laterBy(Time time, Duration length) { return std::min(time, kAfterAll - length) + length; }

class ContactListReader final : public ContactSource {
 public:
  ContactListReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options, ContactLayout layout)
      : ContactSource(std::move(input), symbols, options),
        layout_(std::move(layout)),
        decimals_(options.decimal, layout_.header.delimiter),
        kept_(layout_.width()) {}

 private:
  /// Not trimmed, since a row of a table may begin with an empty cell.
  void readUntrimmedLine(std::string_view line) override {
    if (lineNumber() > layout_.header.line && !trimmed(line).empty() && !isSkippedComment(trimmed(line)))
      readLine(line);
  }

  bool isSkippedComment(std::string_view line) {
    if (!isComment(line)) return false;
    const bool isRow = line.starts_with('#') && !line.starts_with("# ") && layout_.split(line, cells_, storage_) &&
                       cells_.size() >= layout_.width() &&
                       cells_[layout_.start].find_first_of("0123456789") != std::string_view::npos;
    if (isRow && !layout_.rowsMayBeginWithHash) commentedRows_.note(lineNumber());
    return !isRow || !layout_.rowsMayBeginWithHash;
  }

  void readLine(std::string_view line) override {
    if (!layout_.split(line, cells_, storage_)) throw Error("a quote is out of place, or not closed");
    if (std::ranges::all_of(cells_, &std::string_view::empty) || std::ranges::equal(cells_, layout_.header.names))
      return;
    if (cells_.size() < layout_.width()) {
      if (!isSummaryLabel(cells_.front())) {
        refuseText("a line", line, fmt::format("a contact, with at least {} cells", layout_.width()));
      }
      cells_.resize(1);
    }
    kept_.add(cells_, lineNumber());
  }

  void endContacts() override {
    for (const std::string& warning : layout_.warnings) warn(warning);
    warnOf(commentedRows_, "a comment, though it has the cells of a contact");
    const KeptRows::Summaries summaries = kept_.dropSummaries(std::array{layout_.a, layout_.b}, layout_.start);
    warnOf(summaries.dropped, "a total, an average or the like");
    warn(summaries.warning);
    try {
      readTimes();
      const Duration step = layout_.isSightings() && !starts_.empty() ? stepOfSightings() : 0;
      forEachRow(kept_.size(), [&](std::size_t row) { readRow(row, step); });
    } catch (const RowError& error) {
      // The ends are read as one column with the starts, below them.
      fail(kept_.line(error.row % kept_.size()), error.what());
    }
    warnOf(outages_, "its state is down");
    if (layout_.state && ends_.empty() && !starts_.empty() && !sawDown_) {
      warn("no link ever goes down; if each row is only a sighting, pass --columns state=");
    }
    kept_ = KeptRows(0);
  }

  void readTimes() {
    for (const auto& column : {std::optional(layout_.start), layout_.end, layout_.duration}) {
      if (!column) continue;
      for (const std::string_view cell : kept_.column(*column)) decimals_.learnFrom(cell);
    }
    const Texts dates = layout_.date ? kept_.column(*layout_.date) : Texts();
    TimeColumn starts = layout_.end ? readStartsAndEnds(dates) : readColumn(layout_.start, dates);
    checkDays(starts, dates, {});
    warn(holdAgainstRemarks(starts, head_));
    if (layout_.duration) readDurations(starts);
    starts_ = std::move(starts.times);
  }

  TimeColumn readColumn(std::size_t column, const Texts& dates) {
    TimeColumn read = readTimeColumn(kept_.column(column), layout_.heading(column), dates, decimals_, options());
    warn(read.warning);
    return read;
  }

  /// Gives the starts. What either column shows of the unit or the order of day and month holds for both.
  TimeColumn readStartsAndEnds(const Texts& dates) {
    const std::optional<Duration> startUnit = parseHeading(layout_.heading(layout_.start)).timeUnit();
    const std::optional<Duration> endUnit = parseHeading(layout_.heading(*layout_.end)).timeUnit();
    if (startUnit && endUnit && startUnit != endUnit) {
      ends_ = readColumn(*layout_.end, dates).times;
      return readColumn(layout_.start, dates);
    }
    const auto joined = [](Texts first, const Texts& second) {
      first.insert(first.end(), second.begin(), second.end());
      return first;
    };
    TimeColumn both = readTimeColumn(joined(kept_.column(layout_.start), kept_.column(*layout_.end)),
                                     layout_.heading(endUnit ? *layout_.end : layout_.start), joined(dates, dates),
                                     decimals_, options());
    warn(both.warning);
    ends_.assign(both.times.begin() + std::ssize(both.times) / 2, both.times.end());
    both.times.resize(kept_.size());
    return both;
  }

  void readDurations(const TimeColumn& starts) {
    const auto read = [&] {
      return readDurationColumn(kept_.column(*layout_.duration), layout_.heading(*layout_.duration), starts, decimals_);
    };
    if (layout_.end) {
      try {
        compareWithEnds(starts.times, read().times);
      } catch (const RowError&) {  // NOLINT(bugprone-empty-catch): the ends say all that is needed.
      }
      return;
    }
    const TimeColumn durations = read();
    warn(durations.warning);
    for (std::size_t row = 0; row < kept_.size(); ++row)
      ends_.push_back(laterBy(starts.times[row], durations.times[row]));
  }

  /// Checks durations against ends. They may differ by a sensor's tick, but not in every row as much as two units do.
  void compareWithEnds(const std::vector<Time>& starts, const std::vector<Duration>& durations) {
    std::optional<std::size_t> contrary;
    for (std::size_t row = 0; row < starts.size(); ++row) {
      const double length = static_cast<double>(ends_[row]) - static_cast<double>(starts[row]);
      if (length <= 0 || durations[row] == 0) continue;
      const double ratio = length / static_cast<double>(durations[row]);
      if (ratio > 1.0 / 30 && ratio < 30) return;
      contrary = contrary.value_or(row);
    }
    if (!contrary) return;
    warn(
        fmt::format("line {} lasts from {} to {}, but its duration is {}; if the times are in another unit, pass "
                    "--time-unit",
                    kept_.line(*contrary), formatSeconds(starts[*contrary]), formatSeconds(ends_[*contrary]),
                    formatDuration(durations[*contrary])));
  }

  void readRow(std::size_t row, Duration step) {
    const Time start = starts_[row];
    const Time end = ends_.empty() ? laterBy(start, step) : ends_[row];
    if (end < start) {
      throw Error(
          fmt::format("the contact ends at {}, before its start at {}", formatSeconds(end), formatSeconds(start)));
    }
    cover(start);
    const std::optional<Pair> pair = pairOf(idIn(layout_.a, row), idIn(layout_.b, row), kept_.line(row));
    if (!pair) return;
    const std::string_view state = layout_.state ? kept_.column(*layout_.state)[row] : "";
    const std::optional<bool> up = layout_.state ? parseLinkState(state) : std::nullopt;
    if (layout_.state && ends_.empty()) {
      if (!up) refuseText("the state", state, "up or down, on or off, 1 or 0, or the like");
      sawDown_ = sawDown_ || !*up;
      addSwitch(*pair, "", start, *up);
    } else if (up == false && isAmong(parseHeading(state).key, "down off disconnected false no 0")) {
      outages_.note(kept_.line(row));
    } else {
      addContact({*pair, start, end});
    }
  }

  std::string_view idIn(std::size_t column, std::size_t row) const {
    return withoutZeroFraction(idOfCell("a node", kept_.column(column)[row]));
  }

  /// --step, or else the longest tick of a clock that could have given these times.
  Duration stepOfSightings() {
    if (options().step) return durationOf("--step", *options().step);
    const auto first = static_cast<std::uint64_t>(std::ranges::min(starts_));
    std::uint64_t ticks = 0;
    for (const Time start : starts_) ticks = std::gcd(ticks, static_cast<std::uint64_t>(start) - first);
    const Duration step = static_cast<Duration>(ticks) > 0 ? static_cast<Duration>(ticks) : kSecond;
    warn(fmt::format("each contact was taken to last {}, going by the times; --step sets it", formatDuration(step)));
    return step;
  }

  std::string head_{wholeLinesOf(input().bytes())};
  ContactLayout layout_;
  Decimals decimals_;
  Texts cells_;
  std::vector<std::string> storage_;
  KeptRows kept_;
  std::vector<Time> starts_;
  std::vector<Time> ends_;  ///< Empty for sightings and switches.
  bool sawDown_ = false;
  SkippedLines commentedRows_;
  SkippedLines outages_;
};

}  // namespace

std::unique_ptr<EventSource> readContacts(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options) {
  ContactLayout layout;
  try {
    layout = layOutContacts(wholeLinesOf(input->bytes()), options);
  } catch (const Error& error) {
    throw Error(fmt::format("{}:1: {}", input->name(), error.what()));
  }
  return std::make_unique<ContactListReader>(std::move(input), symbols, options, std::move(layout));
}

}  // namespace termos
