// A header, a comment that serves as one, or --columns says which column is which. Without those, three layouts are
// guessed from the values: "t a b", a sighting at each tick of a sensor's clock (SocioPatterns); "a b start end"
// (Haggle); and "t a b up|down".

#include "traces/contacts/list_layout.h"

#include <algorithm>
#include <tuple>

#include "core/error.h"
#include "traces/contacts/layout_checks.h"
#include "traces/contacts/link_state.h"
#include "traces/formats.h"
#include "traces/parsing/kept_rows.h"

namespace termos {
namespace {

/// A comma between blanks or semicolons would be a decimal one, and must not split a number in silence.
std::string_view separatorsOf(std::string_view head) {
  const auto commasSplit = [](const Texts& words) {
    return words.size() < 3 || (std::ranges::count(words[0], ',') > 1 && !isTime(words[0])) ||
           std::ranges::any_of(words, [](std::string_view word) { return word.ends_with(','); });
  };
  return std::ranges::all_of(firstRows(head, " \t;"), commasSplit) ? " \t;,\"" : " \t;\"";
}

/// The rows in sight, without totals and a spreadsheet's errors, which the reader deals with.
Rows sampleRows(std::string_view head, const ContactLayout& layout) {
  const Texts lines = firstLines(head);
  Rows rows;
  Texts cells;
  Cells storage;
  for (std::size_t i = layout.header.line; i < lines.size(); ++i) {
    if (isComment(trimmed(lines[i])) || !layout.split(lines[i], cells, storage)) continue;
    if (std::ranges::all_of(cells, &std::string_view::empty) || std::ranges::equal(cells, layout.header.names))
      continue;
    if (isSummaryLabel(cells.front()) || std::ranges::any_of(cells, isSpreadsheetError)) continue;
    rows.emplace_back(cells.begin(), cells.end());
  }
  return rows;
}

/// Fills in the layout's columns from its header's names. False if some are missing.
bool placeByNames(ContactLayout& layout, const ColumnChoice& choice) {
  const auto place = [&](const ColumnRole& role) {
    const std::vector<std::size_t> found = choice.candidates(role, layout.header.names);
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
  };
  const auto a = place(kNodeA);
  const auto b = place(kNodeB);
  layout.end = place(kEnd);
  layout.duration = place(kDuration);
  if (!layout.end && !layout.duration && place(kStart)) layout.duration = place(kLength);
  layout.state = choice.has("state") ? place(kState) : std::nullopt;
  layout.date = place(kDayOfTime);
  std::optional<std::size_t> start = layout.isSightings() ? std::nullopt : place(kStart);
  if (!start) start = place(kMoment);
  if (!start && !layout.end) start = std::exchange(layout.date, std::nullopt);
  if (!a || !b || !start) return false;
  std::tie(layout.a, layout.b, layout.start) = std::tuple(*a, *b, *start);
  return true;
}

/// Of a comment above the rows, such as "# Format: t;a;b".
CommentHeadings headingsInComment(std::string_view head, std::size_t width) {
  CommentHeadings found;
  for (std::string_view line : firstLines(head)) {
    line = trimmed(line);
    if (!line.empty() && !isComment(line)) break;
    const std::size_t colon = line.find(':');
    const bool announced = colon != std::string_view::npos &&
                           isAmong(parseHeading(line.substr(0, colon)).key, "format columns cols fields header layout");
    line.remove_prefix(announced ? colon + 1 : std::min(line.size(), line.find_first_not_of("#%")));
    const bool delimited = line.find_first_of(";,\t|") != std::string_view::npos;
    const Texts words = wordsOf(line, delimited ? ";,\t|" : " ");
    if (words.size() != width || std::ranges::any_of(words, isNumber) || found.certain) continue;
    found = {Cells(width), announced || delimited};
    std::ranges::transform(words, found.names.begin(), trimmed);
  }
  return found;
}

/// By a header, a comment or --columns.
std::optional<ContactLayout> namedLayout(std::string_view head, const ColumnChoice& choice) {
  ContactLayout layout{.separators = separatorsOf(head)};
  const std::vector<Texts> rows = firstRows(head, layout.separators);
  if (rows.empty()) return std::nullopt;
  if (choice.allByNumber()) {
    layout.header.names.resize(rows.front().size());
    if (placeByNames(layout, choice)) {
      layout.header.names.assign(rows.front().begin(), rows.front().end());
      if (isTime(layout.header.names[layout.start])) layout.header.names.clear();
      return layout;
    }
  }
  const std::optional<CsvHeader> header = findCsvHeader(head, [&](const Cells& names) {
    layout.header.names = names;
    return placeByNames(layout, choice);
  });
  // A sentence may have the names among its words.
  if (header && (header->delimiter != ' ' ||
                 (header->names.size() <= rows.back().size() && std::ranges::none_of(header->names, isNumber)))) {
    layout.header = *header;
    return layout;
  }
  layout.header.names = headingsInComment(head, rows.front().size()).names;
  return placeByNames(layout, choice) ? std::optional(layout) : std::nullopt;
}

/// The layout that the first row suggests.
ContactLayout likelyLayout(std::string_view head, const Rows& rows) {
  ContactLayout layout{.a = 1, .b = 2, .start = 0, .separators = separatorsOf(head)};
  if (rows.empty()) return layout;
  const Cells& first = rows.front();
  if (first.size() > 3 && isStateWord(first[3])) {
    layout.state = 3;
  } else if (first.size() == 4 && allIn(rows, 1, isStateWord)) {
    std::tie(layout.state, layout.a, layout.b) = std::tuple(1, 2, 3);
  } else if (first.size() > 3 && isTime(first[3])) {
    std::tie(layout.a, layout.b, layout.start, layout.end) = std::tuple(0, 1, 2, 3);
  }
  const bool endsWithDate = first.size() > 2 && !isNumber(first[2]) && isTime(first[2]);
  if (layout.b == 2 && endsWithDate) std::tie(layout.a, layout.b, layout.start) = std::tuple(0, 1, 2);
  return layout;
}

/// A few rows decide, so that a bad one further down gets its own error.
Rows decidingRows(std::string_view head) {
  constexpr std::size_t kDeciding = 50;
  Rows rows = sampleRows(head, {.separators = separatorsOf(head)});
  rows.resize(std::min(rows.size(), kDeciding));
  return rows;
}

/// "#7" is an id, and no comment, where other cells begin so too.
bool idsBeginWithHash(std::string_view head, const CsvHeader& header) {
  if (header.delimiter == ' ') return false;
  const Texts lines = firstLines(head);
  const auto rows = std::span(lines).subspan(header.line);
  const auto hashInside = [&](std::string_view line) {
    return !line.starts_with("# ") && line.find(std::string{header.delimiter, '#'}) != std::string_view::npos;
  };
  const auto hashOrBlank = [](std::string_view line) { return line.starts_with('#') || trimmed(line).empty(); };
  return std::ranges::any_of(rows, hashInside) || std::ranges::all_of(rows, hashOrBlank);
}

}  // namespace

std::size_t ContactLayout::width() const {
  return std::max({a, b, start, end.value_or(0), duration.value_or(0), state.value_or(0), date.value_or(0)}) + 1;
}

std::string_view ContactLayout::heading(std::size_t column) const {
  return column < header.names.size() ? header.names[column] : std::string_view();
}

bool ContactLayout::split(std::string_view line, Texts& cells, std::vector<std::string>& storage) const {
  if (header.delimiter != ' ' && line.find(header.delimiter) != std::string_view::npos) {
    std::optional<Cells> row = splitCsvLine(line, header.delimiter);
    if (!row) return false;
    storage = std::move(*row);
    cells.assign(storage.begin(), storage.end());
    return true;
  }
  splitWords(trimmed(line), cells, separators);
  // A date and its time of day are one cell.
  for (std::size_t i = 1; i < cells.size() && cells.size() > header.names.size() && !date; ++i) {
    const bool afterDate = cells[i - 1].end() + 1 == cells[i].begin() && beginsLikeDate(cells[i - 1]);
    const bool clock = afterDate && cells[i - 1].find(':') == std::string_view::npos && parseClock(cells[i]);
    if (!clock && !(afterDate && isAmong(cells[i], "AM PM UTC"))) continue;
    cells[i - 1] = {cells[i - 1].begin(), cells[i].end()};
    cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i--));
  }
  return true;
}

bool hasContactHeadings(std::string_view head, const TraceOptions& options) {
  return namedLayout(head, ColumnChoice(options.columns)).has_value();
}

bool looksLikeContacts(std::string_view head, const TraceOptions& options) {
  if (hasContactHeadings(head, options)) return true;
  const Rows rows = decidingRows(head);
  if (rows.empty()) return false;
  const ContactLayout layout = likelyLayout(head, rows);
  // Six numbers are also two waypoints, of which the first is mostly at time 0.
  const std::size_t width = rows.front().size();
  const bool waypoints =
      layout.end && (width > 6 || (width > 4 && allIn(rows, 0, [](std::string_view cell) { return cell == "0"; })));
  return !waypoints && fits(layout, rows) && !isProse(layout, rows);
}

ContactLayout layOutContacts(std::string_view head, const TraceOptions& options) {
  const ColumnChoice choice(options.columns);
  const bool insist = !options.format.empty() || choice.has("a");
  std::optional<ContactLayout> layout = namedLayout(head, choice);
  if (!layout && choice.has("a")) {
    throw Error("--columns must find a and b, and then t, t and state, start and end, or start and duration");
  }
  if (!layout) {
    const Rows rows = decidingRows(head);
    layout = likelyLayout(head, rows);
    if (choice.has("state")) layout->state.reset();
    if (!rows.empty()) {
      holdAgainstComment(*layout, headingsInComment(head, rows.front().size()), insist);
      refuseMisplacedTime(*layout, sampleRows(head, *layout));
      warnOfOddIds(*layout, rows);
      warnOfWeights(*layout, rows);
    }
  }
  const Rows rows = sampleRows(head, *layout);
  if (!choice.has("state")) findState(*layout, rows);
  if (layout->isSightings() && !choice.has("state")) holdAgainstOtherColumns(*layout, rows, insist);
  layout->rowsMayBeginWithHash = idsBeginWithHash(head, layout->header);
  return *layout;
}

}  // namespace termos
