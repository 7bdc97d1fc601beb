#pragma once

#include <set>
#include <string>

#include "generator/expressions.h"

namespace termos::reference {

/// A row constraint.
struct DraftRow {
  std::string row;              ///< As in `a.route[b]`.
  std::string fields;           ///< With their parentheses; may be empty.
  bool missing = false;         ///< It asks that there be no such row.
  std::set<std::string> read;   ///< The roles that must be present.
  std::set<std::string> named;  ///< Those that must have been.

  std::string text() const { return (missing ? "where not has(" + row + ")" : row + fields) + "\n"; }
};

/// `visible` has at least one role. Only in the first configuration may a key be a new variable.
DraftRow writeRow(Random& random, const Visible& visible, bool inFirst);

/// Changes it so that it seldom holds together with what it was.
void contradictRow(Random& random, DraftRow& row);

}  // namespace termos::reference
