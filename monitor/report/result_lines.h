#pragma once

#include <optional>
#include <span>
#include <string>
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
    Outcome outcome = Outcome::Pass;
    Reason reason = Reason::Done;
    std::string head;  ///< Up to "start":, for that outcome and reason.
  };
  struct TimeText {
    std::optional<Time> time;
    std::string text;

    const std::string& of(Time wanted);
  };

  const std::string& headOf(const Verdict& verdict);
  void appendRoles(std::string& out, std::size_t scenario, std::span<const NodeId> roles);

  const Symbols& symbols_;
  std::vector<ScenarioParts> scenarios_;
  std::vector<std::string> nodes_;  ///< By NodeId; empty until needed.
  TimeText start_;
  TimeText end_;
  std::string mark_;
};

}  // namespace termos
