#pragma once

// `on` rules. Every write stays in a log, and the written state at any time is worked out from the whole log.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checker/declarations.h"

namespace termos::reference {

/// An event on which a rule gave an evaluation error.
struct SkippedWrite {
  Nanoseconds time = 0;
  std::string node;
  std::string event;

  friend bool operator==(const SkippedWrite&, const SkippedWrite&) = default;
};

class WriteLog {
 public:
  explicit WriteLog(const Declarations& declared) : declared_(declared) {}

  /// Gives the event to every rule.
  void react(const Event& event, const Topology& topology);
  void drop(const std::string& node);

  /// The first time after `time` at which a write takes effect or is removed.
  std::optional<Nanoseconds> nextDueAfter(Nanoseconds time) const;
  /// Puts what is written at `time` in place of the input's attributes and tables of the same names.
  void overlay(Topology& topology, Nanoseconds time) const;

  const std::vector<SkippedWrite>& skipped() const { return skipped_; }

 private:
  struct Write {
    const syntax::StateRule* rule = nullptr;
    std::optional<Value> key;
    Values values;
    Nanoseconds from = 0;
    std::optional<Nanoseconds> until;

    bool lastsAt(Nanoseconds time) const { return !until || time < *until; }
  };

  std::optional<Write> writeOf(const syntax::StateRule& rule, const Event& event, const Topology& topology) const;
  static void overlayPuts(const std::vector<Write>& writes, Nanoseconds time, Node& node);
  void overlayTotals(const std::vector<Write>& writes, Nanoseconds time, Node& node) const;

  const Declarations& declared_;
  std::map<std::string, std::vector<Write>> writes_;  ///< By node, oldest first.
  std::set<Nanoseconds> due_;
  std::vector<SkippedWrite> skipped_;
};

}  // namespace termos::reference
