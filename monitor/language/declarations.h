#pragma once

#include <map>
#include <string>
#include <vector>

#include "language/load.h"

namespace termos {

/// The constants that a file names, its own and those of the files that it uses. A checked scenario has only their
/// values, so this is for whoever shows the names to a reader.
struct Declarations {
  std::map<std::string, OwnedValue> params;
  std::map<std::string, std::vector<Corner>> zones;
};

/// Of a file that loadScenarios has accepted with these overrides and used files.
Declarations declarationsOf(const SourceFile& source, const Overrides& overrides, std::vector<UsedFile> used);

}  // namespace termos
