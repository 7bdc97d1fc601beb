#pragma once

// A cut as a JSON Lines file. Its verdict may depend on flags such as --set, so its first line then notes them:
//   {"t":1,"event":"node","node":"a","cut_with":{"scenario":"reply","set T":"500ms","strict-end":""}}
// Readers of traces pass over a key that they don't know.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/cut.h"
#include "recording/run_description.h"

namespace termos {

struct CutNote {
  std::string scenario;
  std::vector<NamedText> parameters;  ///< As in a RunSetup, as are the options.
  std::vector<NamedText> options;

  /// "--set T=500ms", "--strict-end"
  std::vector<NamedText> flags() const;
};

/// Gives the number of events. Throws Error.
std::uint64_t writeCut(Cut cut, const CutNote& note, const std::string& path);

/// Empty for any other file, and for a pipe.
std::optional<CutNote> readCutNote(const std::string& path);

}  // namespace termos
