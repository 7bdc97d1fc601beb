#pragma once

// Tries a configuration in the plainest way: its constraints from top to bottom, on every choice of nodes.
//
// A role gets its nodes at the first constraint that names it, and a variable its value. So a constraint is tried on
// whatever passed those above it, extended in every way by the roles that it is the first to name. A row whose key is a
// new variable passes once, and goes on once for each key.

#include <span>
#include <vector>

#include "explain/allowance.h"
#include "explain/funnel.h"
#include "explain/misses.h"

namespace termos {

class ConstraintTrial {
 public:
  /// One constraint, or a pattern or `and` part of one.
  struct Part {
    enum class Kind : std::uint8_t { Link, NoLink, Absent, Attribute, Row, RowField, Condition };

    Kind kind = Kind::Condition;
    const Constraint* constraint = nullptr;
    RoleSet roles = 0;  ///< That must have their nodes first.
    std::vector<NameId> labels;
    NameId table = NameId::None;
    Formula key;
    NameId name = NameId::None;  ///< Of the attribute or field.
    Formula formula;             ///< The condition, or the pattern's value.
  };
  /// What a trial works with.
  struct Setting {
    Tester& tester;
    Allowance& allowance;
    Time now = 0;
    std::uint64_t giveUpAt = UINT64_MAX;  ///< Of Allowance::spent.
    std::size_t firstNode = 0;            ///< Where to begin among the nodes, so that giving up does not favour some.
    bool counts = true;                   ///< Otherwise the funnel stays as it is.
    bool bindsAll = false;                ///< The roles that no constraint names get their nodes too.
  };
  using Holds = absl::FunctionRef<void(const Assignment&)>;

  /// A configuration that `follows` another has a first hurdle more, which asks for its nodes to be present.
  ConstraintTrial(const Scenario& scenario, const Configuration& configuration, bool follows, Names& names);

  /// What must be kept of the state, but for the links that readsLinks asks for.
  const Reads& reads() const { return reads_; }
  bool readsLinks() const;
  RoleSet absent() const { return absent_; }

  /// Calls `holds` with each way to complete the candidate for which the configuration holds.
  void run(Assignment& candidate, const Setting& setting, Holds holds);

  const ConfigurationFunnel& funnel() const { return funnel_; }

 private:
  struct Attempt {
    Assignment& candidate;
    const Setting& setting;
    Holds holds;
  };

  void add(Part part, Quote quote);
  void addParts(const Constraint& constraint, Names& names);

  bool areAllPresent(const Attempt& attempt);
  void tryFrom(std::size_t place, const Attempt& attempt);
  void bindRole(Role role, std::size_t place, const Attempt& attempt);
  void goOnWith(Variable variable, Value value, std::size_t place, const Attempt& attempt);
  void test(std::size_t place, const Attempt& attempt, Refused refused);
  void testLink(std::size_t place, const Attempt& attempt, Refused refused);
  void testRow(std::size_t place, const Attempt& attempt, Refused refused);
  void testPattern(Value found, std::size_t place, const Attempt& attempt, Refused refused);
  void countRefusal(Hurdle& hurdle, const Attempt& attempt, double gap, absl::FunctionRef<std::string()> why) const;
  /// In metres, from the distances that the part accepts.
  double gapToRanges(const Part& part, double metres) const;

  const Scenario& scenario_;
  bool follows_;
  RoleSet absent_ = 0;
  std::vector<Part> parts_;
  Reads reads_;
  ConfigurationFunnel funnel_;
};

}  // namespace termos
