#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "inspect/line_scanner.h"

namespace termos::ruletest {

/// Something that a replay gives: a verdict, a doubt, a warning or the exit status. As a part of an Expectation, it
/// holds only what that asks for.
struct Result {
  std::string word;  ///< An outcome, "waived", "doubt", "warning" or "exit".
  std::string text;  ///< Of the last three.
  std::string scenario;
  std::optional<Time> time;
  std::optional<Time> start;
  std::string reason;
  std::vector<std::pair<std::string, OwnedValue>> values;  ///< Of roles, and of variables with their $.

  bool isVerdict() const { return word != "doubt" && word != "warning" && word != "exit"; }
  /// Whether `found` has all that this has. Of a doubt or a warning, a part of the text is enough.
  bool describes(const Result& found) const;
  /// As an `expect` line has it after the count.
  std::string written() const;
};

/// An `expect` line: how many results fit a description.
struct Expectation {
  Result wanted;
  std::optional<std::size_t> count = 1;  ///< Empty for `some`.
  std::size_t line = 0;

  bool isMetBy(std::size_t found) const { return count ? found == *count : found > 0; }
  std::string written() const;
};

/// Reads what follows the word `expect`. Throws Error, without the place.
Expectation readExpectation(LineScanner& words);

}  // namespace termos::ruletest
