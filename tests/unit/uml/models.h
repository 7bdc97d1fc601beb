#pragma once

#include <string>
#include <vector>

#include "uml/import.h"

namespace termos::testing {

/// A scenario file as a model, with all its scenarios.
std::string exported(const std::string& text);
uml::Imported imported(const std::string& model);

/// On one line and without comments.
std::string flattened(const std::string& text);
/// The findings of one kind, a line each.
std::string findingsOf(const uml::Imported& result, bool leftOut);
/// Throws if `from` is not there.
std::string replaced(std::string text, const std::string& from, const std::string& to);

// A plain sequence diagram "drawn" with lifelines a, b and c, stored as Papyrus does. A message's id is its name.

std::string diagram(const std::vector<std::string>& parts);
std::string sendOf(const std::string& message, const std::string& lifeline);
std::string receiveOf(const std::string& message, const std::string& lifeline);
/// `ends` has s for a send and r for a receive.
std::string message(const std::string& name, const std::string& ends = "sr", const std::string& contents = {});
std::string invariant(const std::string& name, const std::string& lifeline, const std::string& condition);
std::string operand(const std::string& guard, const std::string& fragments);
std::string combined(const std::string& operation, const std::string& covered, const std::string& operands);

}  // namespace termos::testing
