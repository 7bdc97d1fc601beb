#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/error.h"
#include "traces/line_source.h"
#include "traces/parsing/words.h"

namespace termos {

/// An error in a kept row. The reader gives it the row's line.
class RowError : public Error {
 public:
  RowError(std::size_t row, const std::string& why) : Error(why), row(row) {}
  std::size_t row;
};

/// Calls `visit` with each row's number, and makes a RowError of its Error.
template <typename Visit>
void forEachRow(std::size_t rows, const Visit& visit) {
  for (std::size_t row = 0; row < rows; ++row) {
    try {
      visit(row);
    } catch (const Error& error) {
      throw RowError(row, error.what());
    }
  }
}

/// Whether a spreadsheet or a person would put the text before a row that sums up others: "Total", "bus 7 Average".
bool isSummaryLabel(std::string_view cell);

/// A table's cells as text. How a number or a date is meant may show only in a later row, so a table is kept whole and
/// then read column by column.
class KeptRows {
 public:
  explicit KeptRows(std::size_t width) : columns_(width) {}

  /// Cells that the row lacks are empty, and those beyond the width are left out.
  void add(const Texts& cells, std::size_t line);

  std::size_t size() const { return lines_.size(); }
  const Texts& column(std::size_t place) const { return columns_[place]; }
  std::size_t line(std::size_t row) const { return lines_[row]; }

  struct Summaries {
    SkippedLines dropped;
    std::string warning;  ///< Of a label that was taken for a node, because several rows have it.
  };
  /// Removes rows of totals, averages and the like. `ids` and `time` are the columns that every true row fills.
  Summaries dropSummaries(std::span<const std::size_t> ids, std::size_t time);

 private:
  bool repeatsNumbersAbove(std::size_t row) const;

  Arena texts_;
  std::vector<Texts> columns_;
  std::vector<std::size_t> lines_;
};

}  // namespace termos
