// A header, a comment that serves as one, or --columns says which column is which. Without those, three layouts are
// guessed from the values: "t a b", a sighting at each tick of a sensor's clock (SocioPatterns); "a b start end"
// (Haggle); and "t a b up|down". Almost any table of integers fits one of them, so a guess is then held against the
// file's comments and values, and is refused or warned of where they speak against it.

#include "traces/contacts/list_layout.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "traces/foreign_files.h"
#include "traces/formats.h"
#include "traces/parsing/columns.h"
#include "traces/parsing/dates.h"
#include "traces/parsing/decimals.h"
#include "traces/parsing/kept_rows.h"

namespace termos {
namespace {

using Cells = std::vector<std::string>;
using Rows = std::vector<Cells>;

constexpr ColumnRole kNodeA{"a", "a i u from source src node1 nodea id1 ida user1 usera host1 device1 node id",
                            "n1 sourceid srcid person1 persona hosta devicea vehicle1 tag1 ego"};
constexpr ColumnRole kNodeB{"b", "b j v to target dst node2 nodeb id2 idb user2 userb host2 device2 peer",
                            "n2 targetid dstid person2 personb hostb deviceb vehicle2 tag2 alter dest destination "
                            "peerid neighbour neighbor"};
constexpr ColumnRole kMoment{"t", "t time ts timestamp", "datetime epoch unixtime simtime seconds"};
constexpr ColumnRole kStart{
    "start", "start begin starttime tstart up",
    "begintime timestart tbegin starttimestamp startts startdate startedat onset firstseen since uptime tup timeup "
    "connecttime connectedat fromtime timefrom validfrom"};
constexpr ColumnRole kEnd{"end", "end stop endtime tend down",
                          "stoptime timeend tstop endtimestamp endts enddate endedat finish terminus lastseen until "
                          "downtime tdown timedown disconnecttime disconnectedat totime timeto validto"};
constexpr ColumnRole kDuration{"duration", "duration dur contactduration", "durationtime"};
/// Only beside a start: beside a time, a length is as likely that of a packet.
constexpr ColumnRole kLength{"duration", "length len span contacttime contactlength"};
constexpr ColumnRole kState{"state", "state status event action",
                            "linkstate linkstatus eventtype change op link connection conn connected active up updown "
                            "isup isconnected contact incontact"};
constexpr ColumnRole kDayOfTime{"date", "date day"};

constexpr std::string_view kHowToChoose =
    "name the columns with --columns, such as a=1,b=2,t=3 or a=1,b=2,start=3,end=4";

bool isTime(std::string_view cell) {
  return isNumber(cell) || isNumber(Decimals("comma", ';').plain(cell)) || beginsLikeDate(cell) || parseClock(cell);
}

bool isEpoch(std::string_view cell) { return parseNumber(cell) > 1e8; }
bool isSmall(std::string_view cell) { return parseNumber(cell).value_or(0) < 1e6; }

/// A coordinate is no id.
bool isId(std::string_view cell) { return !isNumber(cell) || parseInteger(cell); }

/// 1, true and in, unlike up, may say anything.
bool isStateWord(std::string_view cell) {
  return parseLinkState(cell) &&
         !isAmong(absl::AsciiStrToLower(std::string(cell)), "0 1 0.0 1.0 -1 true false yes no in out u d");
}

bool isDirection(std::string_view cell) { return isAmong(absl::AsciiStrToLower(std::string(cell)), "in out"); }

template <typename Test>
bool allIn(const Rows& rows, std::size_t column, const Test& test) {
  return std::ranges::all_of(rows, [&](const Cells& row) { return column < row.size() && test(row[column]); });
}

template <typename Test>
bool anyIn(const Rows& rows, std::size_t column, const Test& test) {
  return std::ranges::any_of(rows, [&](const Cells& row) { return column < row.size() && test(row[column]); });
}

bool isInOrder(const Rows& rows, std::size_t column) {
  return allIn(rows, column, isNumber) &&
         std::ranges::is_sorted(rows, {}, [&](const Cells& row) { return parseNumber(row[column]); });
}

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

struct CommentHeadings {
  Cells names;
  bool certain = false;  ///< Else they are only as many words as there are columns, and may be a sentence.
};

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

bool fits(const ContactLayout& layout, const Rows& rows) {
  if (!allIn(rows, layout.a, isId) || !allIn(rows, layout.b, isId) || !allIn(rows, layout.start, isTime)) return false;
  if (std::ranges::all_of(rows, [&](const Cells& row) { return row[layout.a] == row[layout.b]; })) return false;
  if (!layout.end) return true;
  if (!allIn(rows, layout.start, isNumber) || !allIn(rows, *layout.end, isNumber)) {
    return allIn(rows, *layout.end, isTime);
  }
  return std::ranges::all_of(
      rows, [&](const Cells& row) { return parseNumber(row[*layout.end]) >= parseNumber(row[layout.start]); });
}

bool sharesIds(const ContactLayout& layout, const Rows& rows) {
  std::set<std::string_view> ids;
  for (const Cells& row : rows) ids.insert(row[layout.a]);
  return anyIn(rows, layout.b, [&](std::string_view id) { return ids.contains(id); });
}

/// "12:30:00 node3 has sent" has the form of a sighting with labels.
bool isProse(const ContactLayout& layout, const Rows& rows) {
  if (!layout.isSightings() || rows.front().size() == 3 || allIn(rows, layout.b, isNumber)) return false;
  const auto otherWidth = [&](const Cells& row) { return row.size() != rows.front().size(); };
  return !sharesIds(layout, rows) && (!isNumber(rows.front()[layout.start]) || std::ranges::any_of(rows, otherWidth));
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

/// Lists of the form "a b t" and "t a b duration" exist too. They give themselves away by a column that is in order,
/// or by an epoch time where an id should be.
void refuseMisplacedTime(const ContactLayout& layout, const Rows& rows) {
  const auto aloneIsEpoch = [&](std::size_t column, std::size_t other) {
    return allIn(rows, column, isEpoch) && allIn(rows, other, isSmall);
  };
  const bool thirdRises = rows.size() >= 10 && isInOrder(rows, 2) && rows.front()[2] != rows.back()[2];
  if (layout.start == 0 && layout.b == 2 &&
      ((aloneIsEpoch(2, 0) && aloneIsEpoch(2, 1)) || (thirdRises && !isInOrder(rows, 0)))) {
    throw Error(fmt::format(
        "the time may be in the first column or the third; choose with --columns t=1,a=2,b=3{0} or --columns "
        "a=1,b=2,t=3{0}",
        layout.state ? ",state=4" : ""));
  }
  if (layout.end && aloneIsEpoch(0, 2)) {
    throw Error(
        fmt::format("the first column looks like a time, but \"a b start end\" has a node there; {}", kHowToChoose));
  }
}

std::string describe(const ContactLayout& layout) {
  return fmt::format("columns {} and {} were taken for the nodes, and column {} for the time", layout.a + 1,
                     layout.b + 1, layout.start + 1);
}

/// Whether each pair's rows take turns between the same two values, as a link goes up and down.
bool alternates(const ContactLayout& layout, const Rows& rows, std::size_t column) {
  const auto second = std::ranges::find_if(rows, [&](const Cells& row) {
    return column < row.size() && column < rows.front().size() && row[column] != rows.front()[column];
  });
  if (second == rows.end()) return false;
  std::map<std::pair<std::string, std::string>, std::size_t> turns;
  return std::ranges::all_of(rows, [&](const Cells& row) {
    if (row.size() < std::max(layout.width(), column + 1)) return false;
    const bool odd = turns[std::minmax(row[layout.a], row[layout.b])]++ % 2 == 1;
    return row[column] == (odd ? *second : rows.front())[column];
  });
}

/// Ids come again, or at least are of one sort and lie close together.
void warnOfOddIds(ContactLayout& layout, const Rows& rows) {
  if (!fits(layout, rows) || sharesIds(layout, rows)) return;
  const auto runsLikeTime = [&](std::size_t column) {
    const auto same = [&](const Cells& row, const Cells& next) { return row[column] == next[column]; };
    return rows.size() >= 3 && isInOrder(rows, column) && std::ranges::adjacent_find(rows, same) == rows.end() &&
           *parseNumber(rows.back()[column]) - *parseNumber(rows.front()[column]) >
               10 * static_cast<double>(rows.size());
  };
  if (allIn(rows, layout.a, isNumber) != allIn(rows, layout.b, isNumber) || runsLikeTime(layout.a) ||
      runsLikeTime(layout.b)) {
    layout.warnings.push_back(
        fmt::format("{}, but the two hold different things; if that is wrong, {}", describe(layout), kHowToChoose));
  }
}

/// KONECT's lists are "a b weight t", which as "a b start end" would be contacts that last since 1970.
void warnOfWeights(ContactLayout& layout, const Rows& rows) {
  if (!layout.end || !allIn(rows, layout.start, isSmall) || !allIn(rows, *layout.end, isEpoch)) return;
  layout.warnings.emplace_back(
      "column 3 was taken for the start, but only column 4 looks like a time; if 3 is a weight, pass --columns "
      "a=1,b=2,t=4");
}

/// The comment's headings are not all usual ones, or they would have made the layout.
void holdAgainstComment(ContactLayout& layout, const CommentHeadings& comment, bool insist) {
  if (comment.names.size() < layout.width()) return;
  const auto isNode = [](const std::string& name) {
    return kNodeA.isKnown(name) || kNodeB.isKnown(name) || isAmong(parseHeading(name).key, "sender receiver");
  };
  const auto isMoment = [](const std::string& name) {
    return kMoment.isKnown(name) || kStart.isKnown(name) || kEnd.isKnown(name);
  };
  const auto isOther = [](const std::string& name) {
    constexpr ColumnRole kOther{"",
                                "x y z lat lon weight count rssi distance seq created sent received latency delay size "
                                "bytes ttl hops loss rate speed energy"};
    return kOther.isKnown(name) || kDuration.isKnown(name) || namesMessages(name);
  };
  const auto isKnown = [&](const std::string& name) { return isNode(name) || isMoment(name) || isOther(name); };
  const Cells& names = comment.names;
  if (!comment.certain && std::ranges::count_if(names, isKnown) < 2) return;
  layout.header.names = names;
  const auto denies = [&](std::size_t column, const auto& isRight) {
    return isKnown(names[column]) && !isRight(names[column]);
  };
  const bool denied = denies(layout.a, isNode) || denies(layout.b, isNode) || denies(layout.start, isMoment) ||
                      denies(layout.end.value_or(layout.start), isMoment);
  const std::string headings = "its comment names the columns " + listColumns(names);
  if (denied && !insist) {
    throw Error(
        fmt::format("{}, which are not those of contacts; {}", headings,
                    std::ranges::any_of(names, namesMessages) ? explainMessageTable() : std::string(kHowToChoose)));
  }
  if (denied || !isMoment(names[layout.start])) {
    layout.warnings.push_back(fmt::format("{}; {}; if that is wrong, {}", headings, describe(layout), kHowToChoose));
  }
}

bool isUsed(const ContactLayout& layout, std::size_t column) {
  return column == layout.a || column == layout.b || column == layout.start || column == layout.end ||
         column == layout.duration || column == layout.state || column == layout.date;
}

std::size_t widthOf(const ContactLayout& layout, const Rows& rows) {
  return std::max(layout.header.names.size(), rows.empty() ? 0 : rows.front().size());
}

/// Its heading in quotes, or else its number.
std::string nameOf(const ContactLayout& layout, std::size_t column) {
  return layout.heading(column).empty() ? std::to_string(column + 1) : listColumns({&layout.header.names[column], 1});
}

void findState(ContactLayout& layout, const Rows& rows) {
  const auto switches = [&](std::size_t column) {
    return alternates(layout, rows, column) && allIn(rows, column, parseLinkState) &&
           parseLinkState(rows.front()[column]) == true && !anyIn(rows, column, isDirection);
  };
  for (std::size_t column = 0; column < widthOf(layout, rows) && !layout.state && !rows.empty(); ++column) {
    if (isUsed(layout, column)) continue;
    if (kState.isKnown(layout.heading(column))) {
      if (anyIn(rows, column, isStateWord) || allIn(rows, column, parseLinkState)) layout.state = column;
    } else if (layout.isSightings() && (allIn(rows, column, isStateWord) || switches(column))) {
      layout.state = column;
      layout.warnings.push_back(fmt::format(
          "took column {} for whether a link goes up or down; --columns state= ignores it", nameOf(layout, column)));
    }
  }
}

/// Rows are sightings for want of anything better, so a column that is left over may say that they are not.
void holdAgainstOtherColumns(ContactLayout& layout, const Rows& rows, bool insist) {
  const auto isSendOrReceive = [](std::string_view cell) {
    return isAmong(absl::AsciiStrToLower(std::string(cell)), "send sent recv receive received tx rx");
  };
  const auto saysMore = [](const std::string& word) {
    return isAmong(
        word,
        "end stop until last duration length len dt delta state status event action seq ttl hop hops size bytes "
        "latency delay");
  };
  for (std::size_t column = 0; column < widthOf(layout, rows); ++column) {
    if (isUsed(layout, column)) continue;
    const bool messages = namesMessages(layout.heading(column)) || anyIn(rows, column, isSendOrReceive);
    if (messages && !insist) {
      throw Error(fmt::format("column {} says that the rows are messages, not contacts; {}", nameOf(layout, column),
                              explainMessageTable()));
    }
    const bool takesTurns = alternates(layout, rows, column) && !anyIn(rows, column, isNumber);
    if (!takesTurns && !std::ranges::any_of(parseHeading(layout.heading(column)).words, saysMore)) continue;
    layout.warnings.push_back(
        fmt::format("each row was taken for a sighting, and column {} ignored; --columns can name it as the end, the "
                    "duration or the state",
                    nameOf(layout, column)));
  }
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

std::optional<bool> parseLinkState(std::string_view cell) {
  const std::string word = absl::AsciiStrToLower(std::string(cell));
  for (const std::string_view noun : {"link", "connection", "conn", "contact"}) {
    // LINK_UP, contact-start
    const std::string_view rest = word.starts_with(noun) ? std::string_view(word).substr(noun.size()) : "";
    const Texts verbs = wordsOf(rest, " _-");
    if (verbs.size() == 1 && isStateWord(verbs.front())) return parseLinkState(verbs.front());
  }
  if (isAmong(word,
              "up on connect connected start started begin open opened add added link linked enter join joined found "
              "established active created formed appear appeared gained in u + true yes 1 1.0")) {
    return true;
  }
  if (isAmong(word,
              "down off disconnect disconnected end ended stop stopped close closed remove removed del delete unlink "
              "unlinked exit leave left lost broken inactive destroyed deleted disappear disappeared out d - false no "
              "0 0.0 -1")) {
    return false;
  }
  return std::nullopt;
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
