#pragma once

#include <vector>

#include "automata/subject.h"

namespace termos {

/// Evaluates the parts of a condition that a reader cannot see in its text, for a witness.
class Evidence {
 public:
  Evidence(const Scenario& scenario, Evaluator& evaluator, const Scope& scope, Witness& witness)
      : scenario_(scenario), evaluator_(evaluator), scope_(scope), witness_(witness) {}

  /// Fills Witness::parts and ::paths.
  void ofCheck(const Formula& check);
  /// Fills Witness::state and ::paths. All roles are bound.
  void ofConfiguration(const SequencePlan& sequence, std::size_t stage);

 private:
  void addOperands(const Formula& formula, std::vector<NamedValue>& parts);
  void add(const Formula& formula, std::vector<NamedValue>& parts);
  void addReads(const Formula& formula);
  void addPlace(Role role);
  void addPaths(const Formula& formula);

  const Scenario& scenario_;
  Evaluator& evaluator_;
  const Scope& scope_;
  Witness& witness_;
};

}  // namespace termos
