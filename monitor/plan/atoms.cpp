#include "plan/atoms.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/event.h"
#include "language/conditions.h"
#include "plan/roles.h"

namespace termos {
namespace {

class AtomCompiler {
 public:
  AtomCompiler(const Scenario& scenario, Symbols& symbols) : scenario_(scenario), names_(scenario, symbols) {
    out_.facts.emplace_back();
    out_.range = impliedRange(scenario);
    out_.identity = fmt::format("{} {};", names_.owner(), out_.range ? fmt::to_string(*out_.range) : "");
  }

  Atoms compile() && {
    for (const Stage& stage : scenario_.sequence) {
      addStage(scenario_.configurations[stage.configuration]);
      out_.identity += fmt::format("{}", out_.ofStage.back());
    }
    for (const Atom& atom : out_.atoms) addGuards(atom);
    return std::move(out_);
  }

 private:
  void addStage(const Configuration& configuration) {
    std::vector<AtomId>& atoms = out_.ofStage.emplace_back();
    present_ = firstRoles(scenario_.roles.size());
    for (const Constraint& constraint : configuration.constraints) {
      if (constraint.kind == Constraint::Kind::Absent) present_ &= ~only(constraint.role);
    }
    if (out_.ofStage.size() == 1) presentAtFirst_ = present_;
    // A link or a fact already says that its nodes are present.
    RoleSet unconstrained = present_;
    for (const Constraint& constraint : configuration.constraints) {
      // First, since the constraint's other atoms may read the variables that it binds.
      if (relatesByRow(constraint)) atoms.push_back(intern(rowAtom(constraint)));
      for (Atom& atom : atomsOf(constraint)) {
        if (atom.kind == Atom::Kind::Link || atom.kind == Atom::Kind::Fact) unconstrained &= ~atom.roles;
        atoms.push_back(intern(std::move(atom)));
      }
    }
    for (const Role role : rolesIn(unconstrained)) atoms.push_back(intern(factAtom(role, kPresence)));
    std::ranges::sort(atoms);
    atoms.erase(std::unique(atoms.begin(), atoms.end()), atoms.end());
  }

  static Role lowest(RoleSet roles) { return static_cast<Role>(std::countr_zero(roles)); }

  static Atom factAtom(Role role, FactId fact) {
    return {.kind = Atom::Kind::Fact, .role = role, .fact = fact, .roles = only(role)};
  }

  std::vector<Atom> atomsOf(const Constraint& constraint) {
    using Kind = Constraint::Kind;
    if (constraint.kind == Kind::Link || constraint.kind == Kind::NoLink) return {pairAtom(constraint)};
    if (constraint.kind == Kind::Absent) {
      return {{.kind = Atom::Kind::Absent, .role = constraint.role, .fact = kPresence, .roles = only(constraint.role)}};
    }
    if (constraint.kind == Kind::Attribute && constraint.pattern.value.kind == Expression::Kind::Variable) {
      Atom atom = factAtom(constraint.role, attributeFact(constraint.pattern.name));
      atom.variable = constraint.pattern.value.index;
      return {atom};
    }
    std::vector<Atom> atoms;
    for (Expression& conjunct : conjunctsOf(constraint)) {
      if (out_.range && addAsLink(conjunct, *out_.range, atoms)) continue;
      // A computed key can move to another row while "it has that row" stays true. Only a predicate's reads show that.
      const bool watchesKey = relatesByRow(constraint) && conjunct.kind == Expression::Kind::HasRow;
      atoms.push_back(conditionAtom(out_.conjuncts.emplace_back(std::move(conjunct)), watchesKey));
      if (!watchesKey) continue;
      for (const Pattern& field : constraint.fields) atoms.back().reads.rowFields.push_back(names_.word(field.name));
    }
    return atoms;
  }

  /// Adds what links of this range can say of the conjunct, and tells whether that is all of it.
  bool addAsLink(const Expression& conjunct, double range, std::vector<Atom>& atoms) {
    if (const std::optional<Farness> far = farnessIn(conjunct); far && far->metres == range) {
      atoms.push_back(pairAtom({.kind = Constraint::Kind::NoLink, .role = far->a, .other = far->b}));
      for (const Role role : {far->a, far->b}) {
        const Expression node{.kind = Expression::Kind::RoleId, .index = role};
        const Expression hasPosition{
            .kind = Expression::Kind::HasAttribute, .name = "x", .operands = {node}, .span = conjunct.span};
        atoms.push_back(conditionAtom(out_.conjuncts.emplace_back(hasPosition)));
      }
      return true;
    }
    const std::optional<Nearness> near = nearnessIn(conjunct);
    if (!near || !near->metres || *near->metres > range) return false;
    atoms.push_back(pairAtom({.kind = Constraint::Kind::Link, .role = near->a, .other = near->b}));
    return near->metres == range;
  }

  Atom pairAtom(const Constraint& constraint) {
    Atom atom{.kind = constraint.kind == Constraint::Kind::Link ? Atom::Kind::Link : Atom::Kind::NoLink,
              .role = std::min(constraint.role, constraint.other),
              .other = std::max(constraint.role, constraint.other),
              .variable = constraint.labelVariable,
              .roles = only(constraint.role) | only(constraint.other)};
    for (const std::string& label : constraint.labels) atom.labels.push_back(names_.word(label));
    std::ranges::sort(atom.labels);
    atom.labels.erase(std::unique(atom.labels.begin(), atom.labels.end()), atom.labels.end());
    if (atom.labels.size() == scenario_.ranges.size()) atom.labels.clear();
    atom.dated = atom.labels.size() <= 1;
    return atom;
  }

  Atom rowAtom(const Constraint& constraint) {
    Atom atom{.kind = Atom::Kind::Row, .role = constraint.role, .roles = only(constraint.role), .dated = false};
    atom.table = names_.table(constraint.key.name);
    atom.terms.push_back({NameId::None, compileFormula(constraint.key.value, names_)});
    if (atom.hasComputedKey()) atom.reads.add(atom.terms.front().value);
    atom.reads.addTable(atom.table, constraint.key.name == kLinkTable);
    for (const Pattern& field : constraint.fields) {
      if (!isUnknown(field.value) && field.value.kind != Expression::Kind::Constant) continue;
      atom.terms.push_back({names_.word(field.name), compileFormula(field.value, names_)});
      atom.reads.rowFields.push_back(atom.terms.back().field);
    }

    Reads named;
    for (const Atom::Term& term : atom.terms) named.add(term.value);
    atom.roles |= named.roles;
    for (const Variable variable : named.variables) atom.roles |= binderOf(variable);
    const Formula& key = atom.terms.front().value;
    if (key.kind == Expression::Kind::Variable && binderOf(key.index) == 0 && !out_.keyVariable)
      out_.keyVariable = key.index;
    for (const Variable variable : named.variables) {
      if (binderOf(variable) == 0) binderOf(variable) = atom.roles;
    }
    return atom;
  }

  RoleSet& binderOf(Variable variable) {
    if (out_.binders.size() <= variable) out_.binders.resize(variable + 1);
    return out_.binders[variable];
  }

  FactId attributeFact(const std::string& attribute) {
    const NameId name = names_.attribute(attribute);
    return intern({.kind = FactPlan::Kind::Attribute, .attribute = name, .reads = {.attributes = {name}}});
  }

  Atom conditionAtom(const Expression& condition, bool asPredicate = false) {
    Atom atom{.formula = compileFormula(condition, names_)};
    const Reads& reads = atom.reads;
    atom.reads.add(atom.formula);
    atom.roles = reads.roles;
    for (const Variable variable : reads.variables) atom.roles |= out_.binders.at(variable);
    // A condition that names no role may be hung on any that is sure to be bound.
    if (atom.roles == 0) atom.roles = only(lowest(present_ != 0 ? present_ : presentAtFirst_));
    atom.role = lowest(atom.roles);

    if (!asPredicate && std::has_single_bit(atom.roles) && isSubset(atom.roles, present_) && reads.variables.empty()) {
      atom.fact = intern({.kind = FactPlan::Kind::Filter, .role = atom.role, .formula = atom.formula, .reads = reads});
    } else {
      atom.kind = Atom::Kind::Predicate;
      atom.dated = false;
      if (!atom.isRemembered()) addLookups(condition, atom);
    }
    return atom;
  }

  void addLookups(const Expression& condition, Atom& atom) {
    if (const std::optional<Nearness> near = nearnessIn(condition)) {
      for (const auto& [role, other] : {std::pair(near->a, near->b), std::pair(near->b, near->a)}) {
        atom.lookups.push_back({.kind = Lookup::Kind::Near,
                                .role = role,
                                .probe = compileFormula(*near->bound, names_),
                                .other = other,
                                .probeRole = near->a});
      }
    }
    for (const Equality& equality : equalitiesIn(condition)) {
      Lookup lookup{.role = equality.role, .probe = compileFormula(*equality.probe, names_)};
      Reads reads;
      reads.add(lookup.probe);
      const auto needsRole = [&](Variable variable) { return contains(out_.binders[variable], lookup.role); };
      if (std::ranges::any_of(reads.variables, needsRole)) continue;
      if (equality.key->kind == Expression::Kind::Attribute) {
        lookup.kind = Lookup::Kind::SameValue;
        lookup.fact = attributeFact(equality.key->name);
      }
      atom.lookups.push_back(std::move(lookup));
    }
  }

  const FactPlan* filterOf(const Atom& atom) const {
    const FactPlan& fact = out_.facts[atom.fact];
    return atom.kind == Atom::Kind::Fact && fact.kind == FactPlan::Kind::Filter ? &fact : nullptr;
  }

  void addGuards(const Atom& atom) {
    const auto isDear = [](const FactPlan& fact) {
      return fact.reads.otherNodes || fact.reads.links || fact.reads.network();
    };
    if (filterOf(atom) == nullptr || filterOf(atom)->isOfAll() || !isDear(*filterOf(atom))) return;
    for (const Atom& guard : out_.atoms) {
      const auto lacksGuard = [&](const std::vector<AtomId>& stage) {
        return std::ranges::binary_search(stage, atom.id) && !std::ranges::binary_search(stage, guard.id);
      };
      if (filterOf(guard) == nullptr || guard.role != atom.role || isDear(*filterOf(guard))) continue;
      if (std::ranges::any_of(out_.ofStage, lacksGuard)) continue;
      out_.facts[atom.fact].guards.push_back(guard.fact);
      out_.facts[atom.fact].reads.add(guard.formula);
    }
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

  FactId intern(FactPlan fact) {
    const std::string key = fmt::format("fact {} {} {} {};", indexOf(fact.kind), fact.role, indexOf(fact.attribute),
                                        identity(fact.formula));
    return internIn(out_.facts, std::move(fact), key);
  }

  AtomId intern(Atom atom) {
    std::string key = fmt::format("atom {} {} {} {} {} {}", indexOf(atom.kind), atom.role, atom.other, atom.fact,
                                  atom.variable ? *atom.variable + 1 : 0, identity(atom.formula));
    for (const NameId label : atom.labels) key += fmt::format(" {}", indexOf(label));
    if (atom.kind == Atom::Kind::Row) key += fmt::format(" {}", indexOf(atom.table));
    for (const NameId field : atom.reads.rowFields) key += fmt::format(" {}", indexOf(field));
    for (const Atom::Term& term : atom.terms) key += fmt::format(" {}{}", indexOf(term.field), identity(term.value));
    if (atom.variable && binderOf(*atom.variable) == 0) binderOf(*atom.variable) = atom.roles;
    atom.id = static_cast<AtomId>(out_.atoms.size());
    return internIn(out_.atoms, std::move(atom), key + ';');
  }

  const Scenario& scenario_;
  Names names_;
  Atoms out_;
  RoleSet present_ = 0;  ///< In the stage at hand.
  RoleSet presentAtFirst_ = 0;
  std::map<std::string, std::uint32_t> numbers_;
};

}  // namespace

Atoms compileAtoms(const Scenario& scenario, Symbols& symbols) { return AtomCompiler(scenario, symbols).compile(); }

}  // namespace termos
