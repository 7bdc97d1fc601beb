#include "plan/atoms.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "plan/roles.h"

namespace termos {
namespace {

class AtomCompiler {
 public:
  AtomCompiler(const Scenario& scenario, Symbols& symbols) : scenario_(scenario), symbols_(symbols) {
    out_.facts.emplace_back();
  }

  Atoms compile() && {
    for (const Stage& stage : scenario_.sequence) {
      addStage(scenario_.configurations[stage.configuration]);
      out_.identity += fmt::format("{}", out_.ofStage.back());
    }
    return std::move(out_);
  }

 private:
  void addStage(const Configuration& configuration) {
    std::vector<AtomId>& atoms = out_.ofStage.emplace_back();
    present_ = firstRoles(scenario_.roles.size());
    for (const Constraint& constraint : configuration.constraints) {
      if (constraint.kind == Constraint::Kind::Absent) present_ &= ~only(constraint.role);
    }
    // A link or a fact already says that its nodes are present.
    RoleSet unconstrained = present_;
    for (const Constraint& constraint : configuration.constraints) {
      Atom atom = atomOf(constraint);
      if (atom.kind == Atom::Kind::Link || atom.kind == Atom::Kind::Fact) unconstrained &= ~atom.roles;
      atoms.push_back(intern(std::move(atom)));
    }
    for (const Role role : rolesIn(unconstrained)) atoms.push_back(intern(factAtom(role, kPresence)));
    std::ranges::sort(atoms);
    atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
  }

  static Atom factAtom(Role role, std::uint32_t fact) {
    return {.kind = Atom::Kind::Fact, .role = role, .fact = fact, .roles = only(role)};
  }

  Atom atomOf(const Constraint& constraint) {
    switch (constraint.kind) {
      case Constraint::Kind::Link:
      case Constraint::Kind::NoLink:
        return pairAtom(constraint);
      case Constraint::Kind::Absent:
        return {.kind = Atom::Kind::Absent, .role = constraint.role, .fact = kPresence, .roles = only(constraint.role)};
      case Constraint::Kind::Attribute:
        return attributeAtom(constraint.role, constraint.pattern);
      case Constraint::Kind::Where:
        break;
    }
    return conditionAtom(compileFormula(constraint.condition, symbols_));
  }

  Atom pairAtom(const Constraint& constraint) {
    Atom atom{.kind = constraint.kind == Constraint::Kind::Link ? Atom::Kind::Link : Atom::Kind::NoLink,
              .role = std::min(constraint.role, constraint.other),
              .other = std::max(constraint.role, constraint.other),
              .variable = constraint.labelVariable,
              .roles = only(constraint.role) | only(constraint.other)};
    for (const std::string& label : constraint.labels) atom.labels.push_back(symbols_.internName(label));
    std::ranges::sort(atom.labels);
    atom.labels.erase(std::unique(atom.labels.begin(), atom.labels.end()), atom.labels.end());
    if (atom.labels.size() == scenario_.ranges.size()) atom.labels.clear();
    atom.dated = atom.labels.size() <= 1;
    return atom;
  }

  Atom attributeAtom(Role role, const Pattern& pattern) {
    using Is = Expression::Kind;
    const NameId name = symbols_.internName(pattern.name);
    if (pattern.value.kind != Is::Variable) {
      Formula attribute{.kind = Is::Attribute, .name = name, .operands = {{.kind = Is::RoleId, .index = role}}};
      return conditionAtom({.kind = Is::Apply,
                            .operation = Operation::Equal,
                            .operands = {std::move(attribute), compileFormula(pattern.value, symbols_)}});
    }
    Atom atom = factAtom(role, intern({.kind = FactPlan::Kind::Attribute, .attribute = name}));
    atom.variable = pattern.value.index;
    atom.reads.attributes = {name};
    return atom;
  }

  Atom conditionAtom(Formula formula) {
    Reads reads;
    reads.add(formula);
    const RoleSet subject = reads.roles != 0 ? reads.roles : present_ & ~(present_ - 1);
    const bool aboutOneNode = std::has_single_bit(subject) && isSubset(subject, present_) && !reads.links &&
                              !reads.otherNodes && reads.variables.empty();
    Atom atom{.kind = Atom::Kind::Predicate, .roles = reads.roles, .dated = false};
    if (aboutOneNode) {
      const auto role = static_cast<Role>(std::countr_zero(subject));
      atom = factAtom(role, intern({.kind = FactPlan::Kind::Filter, .role = role, .formula = std::move(formula)}));
    } else {
      atom.formula = std::move(formula);
      for (const Variable variable : reads.variables) atom.roles |= out_.binders.at(variable);
    }
    atom.reads = std::move(reads);
    return atom;
  }

  template <typename T>
  std::uint32_t internIn(std::vector<T>& list, T entry, const std::string& key) {
    const auto [known, isNew] = numbers_.try_emplace(key, static_cast<std::uint32_t>(list.size()));
    if (isNew) {
      list.push_back(std::move(entry));
      out_.identity += key;
    }
    return known->second;
  }

  bool isAxis(NameId name) const {
    return name != NameId::None &&
           (symbols_.name(name) == "x" || symbols_.name(name) == "y" || symbols_.name(name) == "z");
  }

  bool readsPosition(const Formula& formula) const {
    return formula.kind == Expression::Kind::Distance || isAxis(formula.name) ||
           std::ranges::any_of(formula.operands, [&](const Formula& operand) { return readsPosition(operand); });
  }

  std::uint32_t intern(FactPlan fact) {
    fact.readsPosition = isAxis(fact.attribute) || readsPosition(fact.formula);
    const std::string key = fmt::format("fact {} {} {} {};", indexOf(fact.kind), fact.role, indexOf(fact.attribute),
                                        identity(fact.formula));
    return internIn(out_.facts, std::move(fact), key);
  }

  AtomId intern(Atom atom) {
    std::string key = fmt::format("atom {} {} {} {} {} {}", indexOf(atom.kind), atom.role, atom.other, atom.fact,
                                  atom.variable ? *atom.variable + 1 : 0, identity(atom.formula));
    for (const NameId label : atom.labels) key += fmt::format(" {}", indexOf(label));
    if (atom.variable) {
      if (out_.binders.size() <= *atom.variable) out_.binders.resize(*atom.variable + 1);
      if (out_.binders[*atom.variable] == 0) out_.binders[*atom.variable] = atom.roles;
    }
    return internIn(out_.atoms, std::move(atom), key + ';');
  }

  const Scenario& scenario_;
  Symbols& symbols_;
  Atoms out_;
  RoleSet present_ = 0;  ///< In the stage at hand.
  std::map<std::string, std::uint32_t> numbers_;
};

}  // namespace

Atoms compileAtoms(const Scenario& scenario, Symbols& symbols) { return AtomCompiler(scenario, symbols).compile(); }

}  // namespace termos
