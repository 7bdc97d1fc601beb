#pragma once

// What is wrong with an open document, placed in its own text.

#include <optional>
#include <string>
#include <vector>

#include "language/load.h"
#include "lsp/features.h"

namespace termos::lsp {

struct Finding {
  /// The protocol's numbers.
  enum class Level : std::uint8_t { Error = 1, Warning = 2, Information = 3 };

  Level level = Level::Error;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string message;
  std::string help;
  std::string name;  ///< Of a warning that a comment here can acknowledge.
  std::optional<Fix> fix;
  std::string origin;  ///< If it lies in a used file: its Location there, as JSON.
};

/// As `termos lint` would load it, with the editor's unsaved text, and with the files whose scenarios it waives.
LoadedScenarios load(const Context& context);

std::vector<Finding> findingsOf(const Context& context);

/// The protocol's Diagnostic.
std::string findingJson(const Finding& finding, const Document& document);

}  // namespace termos::lsp
