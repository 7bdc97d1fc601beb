#pragma once

// In `forall x in (select y in nodes() : y.is_host) : hops(x, a) > 1`, the hosts are the same whoever fills the role.
// To look at every node again for each question would cost nodes times questions, in time and in notes. So such a part
// is evaluated once, and put into a copy of the formula as a constant. A change that leaves its value alone then
// outdates no answer.

#include <vector>

#include "evaluation/change_watch.h"
#include "evaluation/evaluator.h"
#include "plan/atoms.h"

namespace termos {

class SharedParts {
 public:
  SharedParts(const Atom& atom, const World& world);
  SharedParts(const SharedParts&) = delete;
  SharedParts& operator=(const SharedParts&) = delete;

  /// Once in each instant. True if the answers that came from formula() so far may now be wrong.
  bool refresh(Evaluator& evaluator) { return !parts_.empty() && refreshParts(evaluator); }
  /// It means the same as the atom's. It is the atom's own while a part has an error, which may never be reached.
  const Formula& formula(Evaluator& evaluator) {
    if (!parts_.empty() && !isAsked_) begin(evaluator);
    return usesCopy_ ? copy_ : atom_.formula;
  }

 private:
  struct Part {
    const Formula* original;
    Formula* constant;
    OwnedValue value;
  };

  void findParts(const Formula& original, Formula& copy);
  void begin(Evaluator& evaluator);
  bool refreshParts(Evaluator& evaluator);
  /// Whether any has another value than before.
  bool evaluateParts(Evaluator& evaluator);

  const Atom& atom_;
  Formula copy_;
  std::vector<Part> parts_;
  ChangeWatch watch_;
  bool isAsked_ = false;  ///< Until then, nothing is evaluated.
  bool usesCopy_ = false;
};

}  // namespace termos
