#include "traces/contacts/layout_checks.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <map>
#include <set>

#include "core/error.h"
#include "traces/contacts/link_state.h"
#include "traces/foreign_files.h"

namespace termos {
namespace {

constexpr std::string_view kHowToChoose =
    "name the columns with --columns, such as a=1,b=2,t=3 or a=1,b=2,start=3,end=4";

bool isEpoch(std::string_view cell) { return parseNumber(cell) > 1e8; }
bool isSmall(std::string_view cell) { return parseNumber(cell).value_or(0) < 1e6; }

/// A coordinate is no id.
bool isId(std::string_view cell) { return !isNumber(cell) || parseInteger(cell); }

bool isDirection(std::string_view cell) { return isAmong(absl::AsciiStrToLower(std::string(cell)), "in out"); }

bool isInOrder(const Rows& rows, std::size_t column) {
  return allIn(rows, column, isNumber) &&
         std::ranges::is_sorted(rows, {}, [&](const Cells& row) { return parseNumber(row[column]); });
}

bool sharesIds(const ContactLayout& layout, const Rows& rows) {
  std::set<std::string_view> ids;
  for (const Cells& row : rows) ids.insert(row[layout.a]);
  return anyIn(rows, layout.b, [&](std::string_view id) { return ids.contains(id); });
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

}  // namespace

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

bool isProse(const ContactLayout& layout, const Rows& rows) {
  if (!layout.isSightings() || rows.front().size() == 3 || allIn(rows, layout.b, isNumber)) return false;
  const auto otherWidth = [&](const Cells& row) { return row.size() != rows.front().size(); };
  return !sharesIds(layout, rows) && (!isNumber(rows.front()[layout.start]) || std::ranges::any_of(rows, otherWidth));
}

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

void warnOfWeights(ContactLayout& layout, const Rows& rows) {
  if (!layout.end || !allIn(rows, layout.start, isSmall) || !allIn(rows, *layout.end, isEpoch)) return;
  layout.warnings.emplace_back(
      "column 3 was taken for the start, but only column 4 looks like a time; if 3 is a weight, pass --columns "
      "a=1,b=2,t=4");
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

}  // namespace termos
