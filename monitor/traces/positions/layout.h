#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "traces/parsing/columns.h"
#include "traces/parsing/csv_source.h"

namespace termos {

/// Which column of a table of positions holds what.
struct PositionsLayout {
  struct Axis {
    std::size_t column = 0;
    double scale = 1;  ///< Metres, or degrees, in its unit.
  };

  std::optional<std::size_t> id;
  std::optional<std::size_t> date;  ///< If the day has a column of its own.
  std::size_t time = 0;
  Axis x;
  Axis y;
  std::optional<Axis> z;
  bool geographic = false;
  bool droppedPlane = false;  ///< There are x and y beside the longitude and latitude that were taken.
  std::vector<std::size_t> attributes;
};

/// The first line that names coordinates.
std::optional<CsvHeader> findPositionsHeader(std::string_view head, const ColumnChoice& choice);

/// Throws Error if a column is missing or ambiguous.
PositionsLayout layOutPositions(const std::vector<std::string>& names, const ColumnChoice& choice);

}  // namespace termos
