#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/verdict.h"

namespace termos {

struct KeptVerdict {
  std::uint64_t id = 0;        ///< From 1, in the order in which they were raised.
  std::uint64_t incident = 0;  ///< 0 unless it is an error, or a fail that is not waived.
  std::string endedSource;     ///< The source that had ended early, if any.
  Verdict verdict;             ///< It has a witness, whose events it shares with nobody.
  std::size_t bytes = 0;
};

using KeptVerdicts = std::vector<std::shared_ptr<const KeptVerdict>>;

/// The verdicts that the page can open: of each scenario and outcome the first and the latest, within a budget that
/// no scenario can take from another. One thread adds; any may read.
class Shelf {
 public:
  Shelf(std::size_t scenarioCount, std::size_t budgetBytes);

  /// `kept.verdict` is ignored: it gets a copy of `verdict`.
  void add(const Verdict& verdict, KeptVerdict kept);

  /// By id.
  KeptVerdicts after(std::uint64_t id) const;
  std::shared_ptr<const KeptVerdict> find(std::uint64_t id) const;
  std::size_t size() const;

 private:
  struct Row {
    std::deque<std::shared_ptr<const KeptVerdict>> verdicts;
    std::size_t bytes = 0;
  };

  std::size_t scenarioBudget_;
  std::uint64_t count_ = 0;
  mutable std::mutex mutex_;
  std::vector<Row> rows_;  ///< For each scenario and kind of verdict, the first and then the latest.
};

}  // namespace termos
