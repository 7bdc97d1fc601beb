#pragma once

#include <string>
#include <vector>

#include "language/scenario.h"

namespace termos::uml {

struct Finding {
  bool leftOut = false;  ///< The text lacks something that the model says. Otherwise it is a note on a reading.
  std::string text;      ///< Begins with the file and line, and names the element.
};

struct Imported {
  /// A scenario file. Its expressions are well formed, but it has not been through the static checks.
  std::string text;
  std::vector<Finding> findings;
  /// The scenarios that are drawn with an `assert` and lack something, so that their verdicts are not the model's.
  std::vector<std::string> weakened;
  bool hasWaivers = false;  ///< They may be all that it holds, for the scenarios of another model.
};

/// A scenario for each interaction of a UML model in XMI that the globs of --only and --skip keep. Throws Error.
Imported importModel(const SourceFile& model, const std::vector<std::string>& only = {},
                     const std::vector<std::string>& skip = {});

}  // namespace termos::uml
