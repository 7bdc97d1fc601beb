#include "traces/parsing/decimals.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "traces/parsing/words.h"

namespace termos {
namespace {

constexpr char kNoNumber = 0;
constexpr char kNoMark = '-';
constexpr char kEither = '?';

bool isDigit(char c) { return c >= '0' && c <= '9'; }

/// 1,234,567 with any one separator.
bool isGrouped(std::string_view whole) {
  if (whole.starts_with('-') || whole.starts_with('+')) whole.remove_prefix(1);
  const std::size_t first = whole.size() % 4;
  if (first == 0 || whole.size() < 5 || whole.front() == '0') return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (i % 4 == first ? isDigit(whole[i]) || whole[i] != whole[first] : !isDigit(whole[i])) return false;
  }
  return std::string_view(".,' ").find(whole[first]) != std::string_view::npos;
}

/// The decimal mark that the text proves to be in use.
char markOf(std::string_view text) {
  if (text.find_first_not_of("0123456789.,' +-eE") != std::string_view::npos) return kNoNumber;
  const std::size_t last = text.find_last_of(".,");
  if (last == std::string_view::npos) return isGrouped(text) ? kNoMark : kNoNumber;
  if (isGrouped(text)) {
    if (text.find(text[last]) == last) return kEither;
    return text[last] == '.' ? ',' : '.';
  }
  const std::string_view whole = text.substr(0, last);
  const bool ungrouped = whole.find_first_of(".,' ") == std::string_view::npos;
  return ungrouped || (isGrouped(whole) && whole.find(text[last]) == std::string_view::npos) ? text[last] : kNoNumber;
}

/// The typographic minus, spaces and apostrophe as ASCII.
std::string asAscii(std::string_view cell) {
  if (std::ranges::none_of(cell, [](char c) { return static_cast<unsigned char>(c) >= 0x80; }))
    return std::string(cell);
  return absl::StrReplaceAll({cell.data(), cell.size()},
                             {{"\u2212", "-"}, {"\u00a0", " "}, {"\u202f", " "}, {"\u2019", "'"}});
}

}  // namespace

Decimals::Decimals(std::string_view flag, char delimiter) : delimiter_(delimiter) {
  if (!flag.empty() && flag != "point" && flag != "comma") refuseText("--decimal", flag, "point or comma");
  if (!flag.empty()) chosen_ = flag == "point" ? '.' : ',';
}

void Decimals::learnFrom(std::string_view cell) {
  const char mark = markOf(asAscii(cell));
  sawPoint_ = sawPoint_ || mark == '.';
  sawComma_ = sawComma_ || mark == ',';
}

std::string_view Decimals::plain(std::string_view cell) {
  plain_ = asAscii(cell);
  char mark = markOf(plain_);
  if (mark == kEither) mark = markOfAmbiguous(cell);
  if (mark != kNoNumber) {
    std::erase_if(plain_, [&](char c) { return c != mark && (c == '.' || c == ',' || c == '\'' || c == ' '); });
    std::ranges::replace(plain_, ',', '.');
  }
  return isNumber(plain_) ? plain_ : cell;
}

std::string Decimals::warnOfThousands(std::span<const std::string_view> column) const {
  if (chosen_ != 0 || sawPoint_ || sawComma_) return "";
  const auto isPadded = [](std::string_view cell) {
    return cell.ends_with('0') && cell.find('.') != std::string_view::npos && markOf(cell) == kEither;
  };
  const auto padded = std::ranges::find_if(column, isPadded);
  const auto isBare = [](std::string_view cell) { return parseInteger(cell).value_or(0) != 0; };
  if (padded == column.end() || std::ranges::none_of(column, isBare)) return "";
  return fmt::format(
      "\"{}\" was read with a decimal point, though other numbers have none; if it groups thousands, pass "
      "--decimal comma",
      *padded);
}

char Decimals::markOfAmbiguous(std::string_view cell) const {
  if (chosen_ != 0) return chosen_;
  if (sawPoint_ != sawComma_) return sawPoint_ ? '.' : ',';
  if (!sawPoint_ && cell.find('.') != std::string_view::npos) return '.';
  // Semicolons are what spreadsheets turn to where the comma is taken.
  if (!sawPoint_ && delimiter_ == ';') return ',';
  throw Error(
      fmt::format("\"{}\" may have a decimal mark or a thousands separator; say which mark the file uses with "
                  "--decimal point or --decimal comma",
                  cell));
}

}  // namespace termos
