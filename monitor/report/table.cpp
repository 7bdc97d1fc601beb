#include "report/table.h"

#include <algorithm>

#include "io/text.h"

namespace termos {

std::vector<std::string> aligned(const std::vector<std::vector<std::string>>& rows, std::size_t textColumns) {
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows) width = std::max(width, displayWidth(row[column]));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const std::string& cell = rows[row][column];
      const std::string padding(width - displayWidth(cell), ' ');
      lines[row].append(column == 0 ? "" : "  ").append(column < textColumns ? cell + padding : padding + cell);
    }
  }
  return lines;
}

}  // namespace termos
