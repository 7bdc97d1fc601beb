#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "core/time.h"
#include "traces/parsing/decimals.h"
#include "traces/trace_options.h"

namespace termos {

/// An error that the reader gives its place.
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

struct TimeColumn {
  std::vector<Time> times;
  bool clockOnly = false;  ///< Times of day without a date.
};

/// Reads numbers, clock readings or dates, whichever the first cell is. The column as a whole decides the unit of an
/// epoch time, and whether the day or the month comes first. Throws RowError.
TimeColumn readTimeColumn(const std::vector<std::string_view>& cells, std::string_view heading, Decimals& decimals,
                          const TraceOptions& options);

}  // namespace termos
