#pragma once

// What a file declares outside its scenarios.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "checker/topology.h"
#include "language/syntax.h"

namespace termos::reference {

using Names = std::set<std::string>;

struct Declarations {
  const syntax::File* file = nullptr;
  Values params;
  Ranges ranges;
  std::map<std::string, const syntax::Function*> defines;
  std::map<std::string, std::vector<Point>> zones;

  Names writtenAttributes;
  Names writtenTables;
  Names attributeTotals;
  std::map<std::string, Names> rowTotals;  ///< The fields that the file adds to, by table.
  Names watched;                           ///< The attributes and tables that some `updates` names.
};

/// It points into `file`.
Declarations declarationsOf(const syntax::File& file);

}  // namespace termos::reference
