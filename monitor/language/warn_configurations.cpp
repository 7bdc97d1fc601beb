#include <fmt/format.h>

#include "language/checks.h"
#include "language/picture.h"
#include "language/walk.h"

namespace termos {
namespace {

using StatementKind = Statement::Kind;

/// The pairs whose link must change between the two.
std::size_t changingLinks(const Picture& from, const Picture& to) {
  return static_cast<std::size_t>(std::ranges::count_if(from.links, [&](const auto& link) {
    const LinkDemand* next = to.between(link.first.first, link.first.second);
    return next != nullptr && !combine(link.second, *next);
  }));
}

/// What some conditions depend on.
struct Subjects {
  std::set<std::pair<Role, std::string>> attributes;  ///< A table counts as one, with "[]" after its name.
  bool hasWhere = false;
  bool unclear = false;  ///< A `where` reads more than the attributes and tables of roles.
  bool readsLinks = false;

  void add(const Constraint& constraint) {
    const bool isWhere = constraint.kind == Constraint::Kind::Where;
    hasWhere = hasWhere || isWhere;
    if (constraint.kind == Constraint::Kind::Row) {
      attributes.emplace(constraint.role, constraint.key.name + "[]");
      readsLinks = readsLinks || constraint.key.name == "link";
    } else if (!isWhere) {
      attributes.emplace(constraint.role, constraint.pattern.name);
    }
    const auto note = [&](const Expression& part) { addPart(part, isWhere); };
    forEachPart(constraint.condition, note);
    for (const Pattern* pattern : patternsOf(constraint)) forEachPart(pattern->value, note);
  }

  void addPart(const Expression& part, bool inWhere) {
    using Part = Expression::Kind;
    const bool readsTable = part.kind >= Part::RowField && part.kind <= Part::Keys;
    const bool reads = readsTable || part.kind == Part::Attribute || part.kind == Part::HasAttribute;
    readsLinks = readsLinks || part.kind == Part::Neighbours || part.kind == Part::Connected ||
                 part.kind == Part::Hops || (readsTable && part.table == "link");
    if (reads && part.operands[0].kind == Part::RoleId) {
      attributes.emplace(part.operands[0].index, readsTable ? part.table + "[]" : part.name);
    } else if ((part.kind >= Part::Attribute && part.kind <= Part::Inside) || part.kind == Part::Closure ||
               part.kind == Part::Variable) {
      unclear = unclear || inWhere;
    }
  }

  bool mayShareWith(const Subjects& other) const {
    if ((readsLinks && other.readsLinks) || (unclear && other.any()) || (other.unclear && any())) return true;
    return std::ranges::any_of(attributes, [&](const auto& attribute) { return other.attributes.contains(attribute); });
  }
  bool any() const { return hasWhere || !attributes.empty(); }
};

/// What the conditions that `picture` has, and `other` lacks, depend on.
Subjects ownSubjects(const Picture& picture, const Picture& other) {
  Subjects subjects;
  for (const auto& [key, constraint] : picture.conditions) {
    if (!other.conditions.contains(key)) subjects.add(*constraint);
  }
  return subjects;
}

/// Conditions that depend on the same thing get the benefit of the doubt.
bool conditionsMayConflict(const Picture& from, const Picture& to) {
  const Subjects before = ownSubjects(from, to);
  const Subjects after = ownSubjects(to, from);
  const bool linksDiffer = from.links != to.links;
  if (linksDiffer && ((before.readsLinks && !to.links.empty()) || (after.readsLinks && !from.links.empty())))
    return true;
  return before.mayShareWith(after);
}

void warnOfChanges(const Scenario& scenario, const std::vector<Picture>& pictures, Reporter& reporter) {
  for (const Statement* change : distinctChanges(scenario)) {
    const Stage& stage = scenario.sequence[change->index];
    const std::size_t before = scenario.sequence[change->index - 1].configuration;
    const Picture& from = pictures[before];
    const Picture& to = pictures[stage.configuration];
    const std::string& fromName = scenario.configurations[before].name;
    const std::string& toName = scenario.configurations[stage.configuration].name;
    const std::size_t links = changingLinks(from, to);
    if (links == 0 && from.absent == to.absent && !conditionsMayConflict(from, to)) {
      reporter.warn(
          Lint::OverlappingConfigs, change->span, fmt::format("'{}' and '{}' can hold at once", fromName, toName),
          fmt::format("the change happens only when '{}' stops holding: give it a constraint that '{}' contradicts",
                      fromName, toName));
    } else if (links > 1 && !stage.gap) {
      reporter.warn(Lint::SimultaneousLinks, change->span,
                    fmt::format("this change needs {} links to change in one instant, which is rare", links),
                    {fmt::format("let them change a moment apart: change {} gap 1s", toName),
                     fmt::format("change {} gap 1s", toName)});
    }
  }
}

/// Whether a row of one names the other, as `a.route[d](next = b)` does: that is a link in the picture too.
bool rowJoins(const Configuration& configuration, Role first, Role second) {
  return std::ranges::any_of(configuration.constraints, [&](const Constraint& constraint) {
    if (constraint.kind != Constraint::Kind::Row) return false;
    return std::ranges::any_of(patternsOf(constraint), [&](const Pattern* pattern) {
      return pattern->value.kind == Expression::Kind::RoleId &&
             (only(constraint.role) | only(pattern->value.index)) == (only(first) | only(second));
    });
  });
}

void warnOfUndrawnLinks(const Scenario& scenario, const std::vector<Picture>& pictures, Reporter& reporter) {
  std::size_t current = 0;
  std::set<std::pair<Role, Role>> reported;
  forEachStatement(scenario.body, [&](const Statement& statement) {
    if (statement.kind == StatementKind::Change) {
      current = scenario.sequence[statement.index].configuration;
      reported.clear();
    }
    if (statement.kind != StatementKind::Event) return;
    const EventForm& event = statement.events[0];
    for (const Role receiver : event.receivers) {
      if (receiver == event.role || pictures[current].between(event.role, receiver) != nullptr) continue;
      if (rowJoins(scenario.configurations[current], event.role, receiver)) continue;
      if (!reported.insert(std::minmax(event.role, receiver)).second) continue;
      const std::string& from = scenario.roles[event.role];
      const std::string& to = scenario.roles[receiver];
      reporter.warn(
          Lint::UndrawnLink, event.span,
          fmt::format("'{}' draws no link between '{}' and '{}'", scenario.configurations[current].name, from, to),
          fmt::format("add '{} -- {}' to it, unless the message may pass between any two nodes", from, to));
    }
  });
}

}  // namespace

void warnOfConfigurations(const syntax::Scenario& written, const Scenario& scenario, Reporter& reporter) {
  const std::vector<Picture> pictures = picturesOf(scenario);
  warnOfChanges(scenario, pictures, reporter);
  if (!written.configurations.empty()) warnOfUndrawnLinks(scenario, pictures, reporter);
}

}  // namespace termos
