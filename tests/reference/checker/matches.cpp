#include "checker/matches.h"

#include <algorithm>
#include <set>

#include "checker/embeddings.h"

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
    return matchPatterns(constraint.patterns, attributesOf(*environment.topology, node), environment);
  }
  const auto label = linkBetween(*environment.topology, node, environment.cast->at(constraint.other.text));
  if (constraint.kind == ConstraintKind::NoLink) return !label;
  if (!label) return false;
  if (constraint.labelVariable) return unify(environment.variables, constraint.labelVariable->text, makeText(*label));
  return constraint.labels.empty() || std::ranges::count(constraint.labels, *label, &syntax::Name::text) > 0;
}

void addChanges(const syntax::Block& block, std::vector<const syntax::Statement*>& changes) {
  for (const syntax::Statement& statement : block) {
    if (statement.kind == syntax::Statement::Kind::Change) changes.push_back(&statement);
    for (const syntax::Block& inner : statement.blocks) addChanges(inner, changes);
  }
}

class Search {
 public:
  Search(const syntax::Scenario& scenario, const Values& params, const std::vector<Snapshot>& snapshots)
      : params_(params), snapshots_(snapshots), sequence_(sequenceOf(scenario, params)) {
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
          const std::optional<Values> values = holds(first(), at, cast, {});
          if (!values || (at > 0 && holds(first(), at - 1, cast, *values, /*absentAside=*/true))) continue;
          if (const std::optional<Match> match = follow({cast, *values}, at)) matches.push_back(*match);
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

  /// If it holds, `values` and those that it binds.
  std::optional<Values> holds(const syntax::Configuration& configuration, std::size_t at, const Cast& cast,
                              const Values& values, bool absentAside = false) const {
    const Topology& topology = *snapshots_[at].topology;
    for (const auto& [role, node] : cast) {
      const bool absent = isAbsent(configuration, role);
      if (topology.contains(node) == absent && !(absent && absentAside)) return std::nullopt;
    }
    Environment environment{&params_, &cast, &topology, values};
    try {
      for (const syntax::Constraint& constraint : configuration.constraints) {
        if (!isTrue(constraint, environment)) return std::nullopt;
      }
    } catch (const EvaluationError&) {
      return std::nullopt;
    }
    return environment.variables;
  }

  std::optional<Match> follow(Match match, std::size_t at) const {
    for (const Stage& stage : sequence_) {
      if (!open(stage, at, match)) return std::nullopt;
      while (at < snapshots_.size() && holds(*stage.configuration, at, match.cast, match.values)) ++at;
    }
    if (at < snapshots_.size()) match.end = snapshots_[at].time;
    return match;
  }

  /// Moves `at` to the first snapshot within the gap in which the stage's configuration holds.
  bool open(const Stage& stage, std::size_t& at, Match& match) const {
    const std::size_t from = at;
    for (; at < snapshots_.size() && snapshots_[at].time - snapshots_[from].time <= stage.gap; ++at) {
      const std::optional<Values> values = holds(*stage.configuration, at, match.cast, match.values);
      if (!values) continue;
      match.values = *values;
      match.times.push_back(snapshots_[at].time);
      match.bridgesGap |= at > from;
      return true;
    }
    return false;
  }

  const Values& params_;
  const std::vector<Snapshot>& snapshots_;
  std::vector<Stage> sequence_;
  std::vector<std::string> presentRoles_;  ///< In the first configuration.
  std::vector<std::string> absentRoles_;
  std::set<std::string> allNodes_;
};

}  // namespace

std::vector<Stage> sequenceOf(const syntax::Scenario& scenario, const Values& params) {
  static const syntax::Configuration kAllPresent;
  std::vector<Stage> sequence = {{scenario.configurations.empty() ? &kAllPresent : scenario.configurations.data()}};
  std::vector<const syntax::Statement*> changes;
  addChanges(scenario.body, changes);
  for (const syntax::Statement* change : changes) {
    Stage& stage = sequence.emplace_back();
    for (const syntax::Configuration& configuration : scenario.configurations) {
      if (configuration.name.text == change->name.text) stage.configuration = &configuration;
    }
    if (!change->expressions.empty()) stage.gap = asDuration(evaluate(change->expressions[0], {&params}));
  }
  return sequence;
}

std::vector<Match> findMatches(const syntax::Scenario& scenario, const Values& params,
                               const std::vector<Snapshot>& snapshots) {
  return Search(scenario, params, snapshots).all();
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
