#include "checker/matches.h"

#include <algorithm>
#include <set>
#include <utility>

#include "checker/embeddings.h"
#include "checker/patterns.h"

namespace termos::reference {
namespace {

using ConstraintKind = syntax::Constraint::Kind;

bool isAbsent(const syntax::Configuration& configuration, const std::string& role) {
  return std::ranges::any_of(configuration.constraints, [&](const syntax::Constraint& constraint) {
    return constraint.kind == ConstraintKind::Absent && constraint.role.text == role;
  });
}

std::vector<RolePair> linksOf(const syntax::Configuration& configuration) {
  std::vector<RolePair> links;
  for (const syntax::Constraint& constraint : configuration.constraints) {
    if (constraint.kind == ConstraintKind::Link) links.emplace_back(constraint.role.text, constraint.other.text);
  }
  return links;
}

bool isTrue(const syntax::Constraint& constraint, Environment& environment) {
  if (constraint.kind == ConstraintKind::Absent) return true;
  if (constraint.condition) return asBoolean(evaluate(*constraint.condition, environment));
  const std::string& node = environment.cast->at(constraint.role.text);
  if (constraint.kind == ConstraintKind::Attributes) {
    return matchPatterns(constraint.patterns, stateOf(*environment.topology, node).attributes, environment);
  }
  const auto label = linkBetween(*environment.topology, node, environment.cast->at(constraint.other.text));
  if (constraint.kind == ConstraintKind::NoLink) return !label;
  if (!label) return false;
  if (constraint.labelVariable) return unify(environment.variables, constraint.labelVariable->text, makeText(*label));
  return constraint.labels.empty() || std::ranges::count(constraint.labels, *label, &syntax::Name::text) > 0;
}

/// Adds the variables as they are with each way in which the constraint is true: only a row's key gives several.
void addWays(const syntax::Constraint& constraint, const Environment& environment, std::vector<Values>& ways) {
  const auto attempt = [&](const auto& isTrueIn) {
    Environment own = environment;
    try {
      if (isTrueIn(own)) ways.push_back(own.variables);
    } catch (const EvaluationError&) {
      return;  // In a configuration, an error counts as false.
    }
  };
  if (constraint.kind != ConstraintKind::Row) {
    attempt([&](Environment& own) { return isTrue(constraint, own); });
    return;
  }
  const Node& node = stateOf(*environment.topology, environment.cast->at(constraint.role.text));
  for (const auto& row : tableOf(node, constraint.key->name.text)) {
    attempt([&](Environment& own) {
      return matchValue(constraint.key->value, row.first, own) && matchPatterns(constraint.patterns, row.second, own);
    });
  }
}

void addChanges(const syntax::Block& block, std::vector<const syntax::Statement*>& changes) {
  for (const syntax::Statement& statement : block) {
    if (statement.kind == syntax::Statement::Kind::Change) changes.push_back(&statement);
    for (const syntax::Block& inner : statement.blocks) addChanges(inner, changes);
  }
}

class Search {
 public:
  Search(const syntax::Scenario& scenario, const Declarations& declared, const std::vector<Snapshot>& snapshots)
      : declared_(declared), snapshots_(snapshots), sequence_(sequenceOf(scenario, declared)) {
    for (const syntax::Name& role : scenario.roles) {
      (isAbsent(first(), role.text) ? absentRoles_ : presentRoles_).push_back(role.text);
    }
    for (const Snapshot& snapshot : snapshots) {
      for (const auto& [id, node] : *snapshot.topology) allNodes_.insert(id);
    }
  }

  std::vector<Match> all() const {
    std::vector<Match> matches;
    for (std::size_t at = 0; at < snapshots_.size(); ++at) {
      if (at > 0 && snapshots_[at].topology == snapshots_[at - 1].topology) continue;
      for (const Cast& present : findEmbeddings(presentRoles_, linksOf(first()), *snapshots_[at].topology)) {
        for (const Cast& cast : withAbsentRoles(present)) {
          for (const Values& values : waysToHold(first(), at, cast, {})) {
            if (at > 0 && !waysToHold(first(), at - 1, cast, values, /*absentAside=*/true).empty()) continue;
            if (const std::optional<Match> match = follow({cast, values}, at)) matches.push_back(*match);
          }
        }
      }
    }
    return matches;
  }

 private:
  const syntax::Configuration& first() const { return *sequence_.front().configuration; }

  /// Any other node that the trace ever shows may stand for an absent role.
  std::vector<Cast> withAbsentRoles(const Cast& present) const {
    std::vector<Cast> casts = {present};
    for (const std::string& role : absentRoles_) {
      for (const Cast& cast : std::exchange(casts, {})) {
        for (const std::string& node : allNodes_) {
          if (std::ranges::count(cast, node, &Cast::value_type::second) == 0) casts.emplace_back(cast)[role] = node;
        }
      }
    }
    return casts;
  }

  /// For each way in which it holds, `values` and those that it binds.
  std::vector<Values> waysToHold(const syntax::Configuration& configuration, std::size_t at, const Cast& cast,
                                 const Values& values, bool absentAside = false) const {
    const Topology& topology = *snapshots_[at].topology;
    for (const auto& [role, node] : cast) {
      const bool absent = isAbsent(configuration, role);
      if (topology.contains(node) == absent && !(absent && absentAside)) return {};
    }
    std::vector<Values> ways = {values};
    for (const syntax::Constraint& constraint : configuration.constraints) {
      for (const Values& way : std::exchange(ways, {})) addWays(constraint, {&declared_, &cast, &topology, way}, ways);
    }
    return ways;
  }

  std::optional<Match> follow(Match match, std::size_t at) const {
    for (const Stage& stage : sequence_) {
      if (!open(stage, at, match)) return std::nullopt;
      while (at < snapshots_.size() && !waysToHold(*stage.configuration, at, match.cast, match.values).empty()) ++at;
    }
    if (at < snapshots_.size()) match.end = snapshots_[at].time;
    return match;
  }

  /// Moves `at` to the first snapshot within the gap in which the stage's configuration holds.
  bool open(const Stage& stage, std::size_t& at, Match& match) const {
    const std::size_t from = at;
    for (; at < snapshots_.size() && snapshots_[at].time - snapshots_[from].time <= stage.gap; ++at) {
      const std::vector<Values> ways = waysToHold(*stage.configuration, at, match.cast, match.values);
      if (ways.empty()) continue;
      match.values = ways.front();  // There is no other, since every key is bound by now.
      match.times.push_back(snapshots_[at].time);
      match.bridgesGap |= at > from;
      return true;
    }
    return false;
  }

  const Declarations& declared_;
  const std::vector<Snapshot>& snapshots_;
  std::vector<Stage> sequence_;
  std::vector<std::string> presentRoles_;  ///< In the first configuration.
  std::vector<std::string> absentRoles_;
  std::set<std::string> allNodes_;
};

}  // namespace

std::vector<Stage> sequenceOf(const syntax::Scenario& scenario, const Declarations& declared) {
  static const syntax::Configuration kAllPresent;
  std::vector<Stage> sequence = {{scenario.configurations.empty() ? &kAllPresent : scenario.configurations.data()}};
  std::vector<const syntax::Statement*> changes;
  addChanges(scenario.body, changes);
  for (const syntax::Statement* change : changes) {
    Stage& stage = sequence.emplace_back();
    for (const syntax::Configuration& configuration : scenario.configurations) {
      if (configuration.name.text == change->name.text) stage.configuration = &configuration;
    }
    if (!change->expressions.empty()) stage.gap = asDuration(evaluate(change->expressions[0], {&declared}));
  }
  return sequence;
}

std::vector<Match> findMatches(const syntax::Scenario& scenario, const Declarations& declared,
                               const std::vector<Snapshot>& snapshots) {
  return Search(scenario, declared, snapshots).all();
}

bool isConnected(const syntax::Scenario& scenario) {
  std::vector<std::string> roles;
  roles.reserve(scenario.roles.size());
  for (const syntax::Name& role : scenario.roles) roles.push_back(role.text);
  return roles.size() == 1 || std::ranges::any_of(scenario.configurations, [&](const auto& configuration) {
           return connects(roles, linksOf(configuration));
         });
}

}  // namespace termos::reference
