#include "traces/parsing/kept_rows.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "io/text.h"

namespace termos {
namespace {

enum class Label : std::uint8_t {
  None,
  Extreme,   ///< "Max" may be a name, and is a summary only of numbers that stand above it.
  Total,     ///< A summary unless it has several rows, as a node has.
  Subtotal,  ///< Always a summary.
};

Label labelOfWord(std::string_view word) {
  static const auto labels = [] {
    absl::flat_hash_map<std::string, Label> table;
    const auto add = [&](Label label, std::string_view words) {
      for (const std::string_view each : wordsOf(words)) table.emplace(each, label);
    };
    add(Label::Extreme, "min max");
    add(Label::Total,
        "total totals grandtotal sum sums summary overall average averages avg mean median minimum maximum stdev "
        "stddev variance count std all gesamt gesamtergebnis ergebnis summe mittelwert durchschnitt totaux somme "
        "moyenne totale totaal totalt summa somma razem celkem toplam "
        "suma promedio \u03a3 \u2211 \u5408\u8a08 \u5408\u8ba1 \u603b\u8ba1 \u0418\u0442\u043e\u0433\u043e");
    add(Label::Subtotal, "subtotal subtotals sub-total sous-total teilergebnis zwischensumme");
    return table;
  }();
  const auto found = labels.find(absl::AsciiStrToLower({word.data(), word.size()}));
  return found == labels.end() ? Label::None : found->second;
}

/// A spreadsheet puts a group's name before the word, and people put a colon or a remark after it.
Label labelOf(std::string_view cell) {
  constexpr std::string_view kAround = " :.*=()";
  const std::size_t first = cell.find_first_not_of(kAround);
  if (first == std::string_view::npos || isNumber(cell)) return Label::None;
  cell = cell.substr(first, cell.find_last_not_of(kAround) + 1 - first);
  const std::size_t gap = cell.find_first_of(kAround);
  if (gap == std::string_view::npos) return labelOfWord(cell);
  const Label label =
      std::max(labelOfWord(cell.substr(0, gap)), labelOfWord(cell.substr(cell.find_last_of(kAround) + 1)));
  return label == Label::Extreme ? Label::None : label;
}

}  // namespace

bool isSummaryLabel(std::string_view cell) { return labelOf(cell) >= Label::Total; }

void KeptRows::add(const Texts& cells, std::size_t line) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    columns_[i].push_back(i < cells.size() ? texts_.copy(cells[i]) : std::string_view());
  }
  lines_.push_back(line);
}

bool KeptRows::repeatsNumbersAbove(std::size_t row) const {
  return std::ranges::all_of(columns_, [&](const Texts& cells) {
    const std::optional<double> number = parseNumber(cells[row]);
    return !number || std::ranges::count(std::span(cells).first(row), number, parseNumber) > 0;
  });
}

KeptRows::Summaries KeptRows::dropSummaries(std::span<const std::size_t> ids, std::size_t time) {
  absl::flat_hash_map<std::string_view, std::size_t> uses;
  for (const std::size_t id : ids) {
    for (const std::string_view cell : columns_[id]) ++uses[cell];
  }
  Summaries summaries;
  std::vector<bool> drops(size());
  for (std::size_t row = size(); row-- > 0;) {
    const auto isEmpty = [&](std::size_t place) { return columns_[place][row].empty(); };
    const bool hasGap = isEmpty(time) || std::ranges::any_of(ids, isEmpty);
    bool drop = labelOf(columns_[time][row]) != Label::None || (hasGap && labelOf(columns_[0][row]) != Label::None);
    for (const std::size_t id : ids) {
      const std::string_view cell = columns_[id][row];
      const Label label = labelOf(cell);
      if (label == Label::None) continue;
      drop = drop || hasGap || label == Label::Subtotal ||
             (uses[cell] == 1 && (label == Label::Total || (ids.size() == 1 && repeatsNumbersAbove(row))));
      if (drop || label != Label::Total) continue;
      summaries.warning =
          fmt::format("\"{}\" has several rows, from line {} on, so it was taken for a node and no total",
                      shortened(printable(cell), 40), lines_[row]);
    }
    drops[row] = drop;
  }
  for (std::size_t row = 0; row < size(); ++row) {
    if (drops[row]) summaries.dropped.note(lines_[row]);
  }
  const auto compact = [&](auto& cells) {
    std::erase_if(cells, [&](const auto& cell) { return drops[static_cast<std::size_t>(&cell - cells.data())]; });
  };
  std::ranges::for_each(columns_, compact);
  compact(lines_);
  return summaries;
}

}  // namespace termos
