// Two layouts are common: "t a b", a sighting at each tick of a sensor's clock (SocioPatterns), and "a b start end"
// (Haggle). Both may have further columns, and a header.

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "traces/contacts/contact_source.h"
#include "traces/formats.h"
#include "traces/parsing/columns.h"
#include "traces/parsing/csv_source.h"
#include "traces/parsing/decimals.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

constexpr ColumnRole kA{"a", "a i u from source src node1 nodea id1 ida user1 usera host1 device1 node id"};
constexpr ColumnRole kB{"b", "b j v to target dst node2 nodeb id2 idb user2 userb host2 device2 peer"};
constexpr ColumnRole kTime{"t", "t time ts timestamp"};
constexpr ColumnRole kStart{"start", "start begin starttime tstart up"};
constexpr ColumnRole kEnd{"end", "end stop endtime tend down"};

struct Layout {
  std::size_t a = 0;
  std::size_t b = 0;
  std::size_t start = 0;
  std::optional<std::size_t> end;      ///< Sightings have none.
  CsvHeader header{.delimiter = ' '};  ///< On line 0 if there is none.

  std::size_t width() const { return std::max({a, b, start, end.value_or(0)}) + 1; }
};

/// A comma between blanks or semicolons would be a decimal one, and must not split a number in silence.
std::string_view separatorsOf(std::string_view head) {
  const std::vector<Texts> rows = firstRows(head, " \t;");
  const auto commasSplit = [](const Texts& words) {
    return words.size() < 3 || std::ranges::any_of(words, [](std::string_view word) { return word.ends_with(','); });
  };
  return std::ranges::all_of(rows, commasSplit) ? " \t;,\"" : " \t;\"";
}

/// A coordinate is no id.
bool isId(std::string_view word) { return !isNumber(word) || parseInteger(word); }

bool fits(const Layout& layout, std::span<const Texts> rows) {
  const auto apart = [&](const Texts& row) { return row[layout.a] != row[layout.b]; };
  return std::ranges::all_of(rows,
                             [&](const Texts& row) {
                               if (row.size() < layout.width() || !isId(row[layout.a]) || !isId(row[layout.b]))
                                 return false;
                               const std::optional<Time> start = parseTime(row[layout.start]);
                               return start && (!layout.end || parseTime(row[*layout.end]) >= start);
                             }) &&
         std::ranges::any_of(rows, apart);
}

std::optional<Layout> layoutByNames(const std::vector<std::string>& names, const ColumnChoice& choice) {
  const auto place = [&](const ColumnRole& role) {
    const std::vector<std::size_t> found = choice.candidates(role, names);
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
  };
  const auto a = place(kA);
  const auto b = place(kB);
  const auto end = place(kEnd);
  const auto start = end ? place(kStart) : place(kTime);
  if (!a || !b || !start) return std::nullopt;
  return Layout{*a, *b, *start, end};
}

std::optional<Layout> layoutByHeader(std::string_view head, const ColumnChoice& choice) {
  const std::optional<CsvHeader> header = findCsvHeader(
      head, [&](const std::vector<std::string>& names) { return layoutByNames(names, choice).has_value(); });
  if (!header) return std::nullopt;
  // A sentence may have the names among its words.
  if (header->delimiter == ' ' && header->names.size() > firstRows(head).back().size()) return std::nullopt;
  std::optional<Layout> layout = layoutByNames(header->names, choice);
  layout->header = *header;
  return layout;
}

/// The first row is a header if it has no time.
std::optional<Layout> layoutByNumbers(const Texts& first, const ColumnChoice& choice) {
  const std::vector<std::string> names(first.begin(), first.end());
  std::optional<Layout> layout = layoutByNames(names, choice);
  if (layout && !isNumber(names[layout->start])) layout->header.names = names;
  return layout;
}

/// A column of integers that went through floating point has 7.0 for 7.
std::string_view withoutZeroFraction(std::string_view id) {
  const std::string_view whole = id.substr(0, id.size() - 2);
  return id.ends_with(".0") && parseInteger(whole) ? whole : id;
}

/// Only what could hardly be anything else, unless `insist`. A few rows decide, so that a bad one gets its own error.
std::optional<Layout> findLayout(std::string_view head, const TraceOptions& options, bool insist) {
  constexpr std::size_t kDeciding = 50;
  std::vector<Texts> rows = firstRows(head, separatorsOf(head));
  if (rows.empty()) return std::nullopt;
  const ColumnChoice choice(options.columns);
  if (auto named = choice.allByNumber() ? layoutByNumbers(rows.front(), choice) : layoutByHeader(head, choice)) {
    return named;
  }
  rows.resize(std::min(rows.size(), kDeciding));
  const Layout sightings{1, 2, 0};
  const Layout intervals{0, 1, 2, 3};
  const Texts& first = rows.front();
  const bool labelled = first.size() > 3 && !isNumber(first[3]);
  if (insist) return first.size() <= 3 || labelled ? sightings : intervals;
  if (first.size() == 3 || labelled) return fits(sightings, rows) ? std::optional(sightings) : std::nullopt;
  // Six numbers are also two waypoints, of which the first is mostly at time 0.
  const bool waypoints =
      first.size() > 6 ||
      (first.size() > 4 && std::ranges::all_of(rows, [](const Texts& row) { return row[0] == "0"; }));
  return !waypoints && fits(intervals, rows) ? std::optional(intervals) : std::nullopt;
}

/// Lists of the form "a b t" exist too, and give themselves away by the column that is in order.
bool endsWithTime(std::string_view head) {
  const std::vector<Texts> rows = firstRows(head, separatorsOf(head));
  const auto inOrder = [&](std::size_t column) {
    return std::ranges::is_sorted(rows, {}, [&](const Texts& row) { return parseNumber(row[column]); });
  };
  const auto threeNumbers = [](const Texts& row) { return row.size() == 3 && isNumber(row[2]); };
  if (rows.empty() || !std::ranges::all_of(rows, threeNumbers)) return false;
  const bool epoch = parseNumber(rows[0][2]) > 1e8 && parseNumber(rows[0][1]) < 1e6 && parseNumber(rows[0][0]) < 1e6;
  return epoch || (rows.size() >= 10 && !inOrder(0) && inOrder(2) && rows.front()[2] != rows.back()[2]);
}

class ContactListReader final : public ContactSource {
 public:
  ContactListReader(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options, Layout layout,
                    std::string_view separators)
      : ContactSource(std::move(input), symbols, options),
        layout_(std::move(layout)),
        separators_(separators),
        decimals_(options.decimal, layout_.header.delimiter) {}

 private:
  void readLine(std::string_view line) override {
    if (lineNumber() <= layout_.header.line || isComment(trimmed(line))) return;
    split(line);
    if (std::ranges::all_of(words_, &std::string_view::empty) || std::ranges::equal(words_, layout_.header.names))
      return;
    if (words_.size() < layout_.width()) refuseText("a line", line, layout_.end ? "A B START END" : "TIME A B");
    const Time start = timeIn(layout_.start, layout_.end ? "the start" : "the time");
    const Time end = layout_.end ? timeIn(*layout_.end, "the end") : start;
    if (end < start) {
      throw Error(
          fmt::format("the contact ends at {}, before its start at {}", formatSeconds(end), formatSeconds(start)));
    }
    cover(start);
    if (const auto pair = pairOf(idIn(layout_.a), idIn(layout_.b))) contacts_.push_back({*pair, start, end});
  }

  /// Not trimmed, since a row of a table may begin with an empty cell.
  void readUntrimmedLine(std::string_view line) override {
    if (!trimmed(line).empty()) readLine(line);
  }

  void split(std::string_view line) {
    const char delimiter = layout_.header.delimiter;
    if (delimiter == ' ' || line.find(delimiter) == std::string_view::npos) {
      return splitWords(trimmed(line), words_, separators_);
    }
    std::optional<std::vector<std::string>> cells = splitCsvLine(line, delimiter);
    if (!cells) throw Error("a quote is out of place, or not closed");
    cells_ = std::move(*cells);
    words_.assign(cells_.begin(), cells_.end());
  }

  Time timeIn(std::size_t column, std::string_view what) {
    decimals_.learnFrom(words_[column]);
    return secondsOf(what, isNumber(words_[column]) ? words_[column] : decimals_.plain(words_[column]));
  }

  std::string_view idIn(std::size_t column) const {
    if (words_[column].empty()) refuseText("a node", "", "given in every row");
    return withoutZeroFraction(words_[column]);
  }

  std::vector<Contact> takeContacts() override {
    if (!layout_.end && !contacts_.empty()) {
      const Duration length = options().step ? durationOf("--step", *options().step) : guessStep();
      for (Contact& contact : contacts_) contact.end = std::min(contact.start, kAfterAll - length) + length;
    }
    return std::move(contacts_);
  }

  /// The longest tick of a clock that could have given these times.
  Duration guessStep() {
    const Time first = std::ranges::min(contacts_, {}, &Contact::start).start;
    std::uint64_t ticks = 0;
    for (const Contact& contact : contacts_) {
      ticks = std::gcd(ticks, static_cast<std::uint64_t>(contact.start) - static_cast<std::uint64_t>(first));
    }
    const Duration step = static_cast<Duration>(ticks) > 0 ? static_cast<Duration>(ticks) : kSecond;
    warn(fmt::format("each contact was taken to last {}, going by the times; --step sets it", formatDuration(step)));
    return step;
  }

  Layout layout_;
  std::string_view separators_;
  Decimals decimals_;
  std::vector<std::string> cells_;
  Texts words_;
  std::vector<Contact> contacts_;
};

}  // namespace

bool looksLikeContacts(std::string_view head, const TraceOptions& options) {
  return findLayout(head, options, false).has_value();
}

std::unique_ptr<EventSource> readContacts(std::unique_ptr<Input> input, Symbols& symbols, const TraceOptions& options) {
  const std::string_view head = wholeLinesOf(input->bytes());
  if (options.columns.empty() && endsWithTime(head)) {
    throw Error(
        fmt::format("{}: the time may be in the first column or the third; choose with --columns t=1,a=2,b=3 or "
                    "--columns a=1,b=2,t=3",
                    input->name()));
  }
  std::optional<Layout> layout = findLayout(head, options, false);
  if (!layout && ColumnChoice(options.columns).has("a")) {
    throw Error(fmt::format("{}: --columns must find a, b, and either t or start and end", input->name()));
  }
  if (!layout) layout = findLayout(head, options, true);
  return std::make_unique<ContactListReader>(std::move(input), symbols, options, layout.value_or(Layout()),
                                             separatorsOf(head));
}

}  // namespace termos
