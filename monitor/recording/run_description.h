#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ending.h"

namespace termos {

struct NamedText {
  std::string name;
  std::string text;

  friend bool operator==(const NamedText&, const NamedText&) = default;
};

/// Where a scenario file's `use` led.
struct RecordedUse {
  std::string user;     ///< The name of the file in which it stands.
  std::string written;  ///< The path as it gives it.
  NamedText file;
};

/// What a recording needs, beside its events, for a replay to repeat the run.
struct RunSetup {
  std::vector<NamedText> scenarios;   ///< Each file's name and text.
  std::vector<NamedText> parameters;  ///< --set NAME=TEXT
  /// The other flags that bear on the result, without dashes: {"strict-end", ""}, {"only", "reply"}. A name may recur.
  std::vector<NamedText> options;
  std::vector<std::string> command;  ///< The simulator that was launched.
  std::vector<std::string> sources;  ///< Those known at the start, such as the converted files.
  std::vector<RecordedUse> used;
};

struct RunResult {
  /// A run that stopped before its input did (Ctrl-C, --fail-fast) is cut off, and has a doubt that says why.
  WordedEnding ending;
  std::optional<int> exitStatus;  ///< Empty if nothing was checked.
};

}  // namespace termos
