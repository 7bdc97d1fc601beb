#pragma once

// What diagnostics say about the language's constructs.

#include <optional>
#include <string>
#include <string_view>

#include "language/scenario.h"

namespace termos {

struct Advice {
  std::string message;
  std::string help;
  std::string meant;  ///< The keyword, if it was misspelt.
};

/// How the construct that begins with `keyword` is written; "event" stands for the events.
std::string_view formOf(std::string_view keyword);

/// What to write in place of one of UML's other fragments.
Advice adviceOnUml(std::string_view fragment);

/// If `word` looks like a keyword that is misspelt, out of place or unfinished.
std::optional<Advice> adviceOnStatementOpening(std::string_view word);
std::optional<Advice> adviceOnConstraintOpening(std::string_view word);

/// "check", "within", …
std::string_view keywordOf(Statement::Kind kind);

bool isTimeUnit(std::string_view word);

}  // namespace termos
