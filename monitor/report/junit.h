#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/summary.h"

namespace termos {

/// A test case per scenario, and one for the run as a whole, which is in error whenever the result is not to be
/// trusted: the report is green only if the exit status is 0.
class JunitReport {
 public:
  JunitReport(std::span<const Scenario> scenarios, const Symbols& symbols);

  /// A fail or an error. The first few of each scenario are kept.
  void raise(const Verdict& verdict);
  std::string xml(const Summary& summary) const;

 private:
  struct Alerts {
    std::size_t fails = 0;
    std::size_t errors = 0;
    std::string text;
  };

  std::span<const Scenario> scenarios_;
  const Symbols& symbols_;
  std::vector<Alerts> alerts_;
};

}  // namespace termos
