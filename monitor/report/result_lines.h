#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "core/symbols.h"
#include "core/verdict.h"
#include "language/scenario.h"

namespace termos {

/// Verdicts and matches as lines of JSON. There may be millions, so every part that recurs is kept ready.
class ResultLines {
 public:
  ResultLines(std::span<const Scenario> scenarios, const Symbols& symbols);

  void append(std::string& out, const Verdict& verdict);
  void append(std::string& out, const FoundMatch& match);

  /// Later verdicts say that this source had ended.
  void markEarlyEnd(const std::string& source);

 private:
  struct ScenarioParts {
    std::string opening;                ///< {"scenario":"reply"
    std::vector<std::string> roleKeys;  ///< ,"roles":{"a":  and then  ,"b":
    std::string head;                   ///< Its last verdict up to the roles, which the next one often shares.
    std::size_t startAt = 0;            ///< Where the times begin in `head`.
    std::pair<Outcome, Reason> kind;
    std::pair<Time, Time> times;
  };

  const std::string& headOf(const Verdict& verdict);
  void appendRoles(std::string& out, std::size_t scenario, std::span<const NodeId> roles);

  const Symbols& symbols_;
  std::vector<ScenarioParts> scenarios_;
  std::vector<std::string> nodes_;  ///< By NodeId; empty until needed.
  std::string mark_;
};

}  // namespace termos
