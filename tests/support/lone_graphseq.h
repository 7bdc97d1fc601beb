#pragma once

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "graphseq/graphseq.h"
#include "state/state.h"
#include "support/event_script.h"
#include "support/scenario_text.h"

namespace termos {

/// Lines in any order, which a failed check prints.
struct Lines {
  std::vector<std::string> list;

  Lines(std::initializer_list<std::string> lines = {}) : list(lines) {}
  void add(std::string line) { list.push_back(std::move(line)); }

  friend bool operator==(const Lines& left, const Lines& right) {
    return std::ranges::is_permutation(left.list, right.list);
  }
  friend std::ostream& operator<<(std::ostream& out, const Lines& lines) {
    return out << fmt::format("{}", lines.list);
  }
};

/// One scenario's GraphSeq and the State under it, with no engine. Each `at` plays one instant.
class LoneGraphSeq : public EventScript {
 public:
  struct Setup {
    std::string declarations;  ///< What stands before the scenario.
    bool listMatches = false;
    std::size_t matchLimit = 1000;
  };

  /// `body` is what stands between the scenario's braces.
  LoneGraphSeq(const std::string& body, const Setup& setup)
      : scenario(loadScenarioText(setup.declarations + " scenario s { " + body + " }").front()),
        plan(scenario, symbols, setup.listMatches),
        state(symbols),
        world{symbols, state.nodes(), &prepareState(), gauge},
        graphSeq(plan, world, setup.matchLimit) {}

  static constexpr int kFree = -1;

  /// A node or kFree for each role.
  Assignment assign(const std::vector<int>& ids) const {
    Assignment assignment = graphSeq.nothingBound();
    for (Role role = 0; role < ids.size(); ++role) {
      if (ids[role] == kFree) continue;
      assignment.nodes[role] = state.nodes().find(Value::integer(ids[role]));
      REQUIRE(assignment.nodes[role] != Node::None);
      assignment.free &= ~only(role);
    }
    return assignment;
  }

  /// "1 _ 3" has the second role free. The values that are bound follow: "1 2 $7".
  std::string show(const Assignment& assignment) const {
    std::vector<std::string> words;
    for (const Node node : assignment.roles()) {
      words.push_back(node == Node::None ? "_" : formatNodeId(state.nodes().idValue(node)));
    }
    for (const OwnedValue& value : assignment.values) {
      if (!value->isMissing()) words.push_back("$" + formatNodeId(*value));
    }
    return fmt::format("{}", fmt::join(words, " "));
  }

  Scenario scenario;
  SequencePlan plan;
  State state;
  EngineGauge gauge;
  World world;
  GraphSeq graphSeq;
  Time now = 0;

 protected:
  void keepAttributes(const Reads& reads) {
    for (const NameId attribute : reads.attributes) state.nodes().keepAttribute(attribute);
  }

  void play(const Batch& batch) override {
    now = batch.promise;
    graphSeq.setTime(now);
    if (graphSeq.needsTidying(now)) {
      graphSeq.tidy(now);
      followChanges();
    }
    if (state.apply(batch.events).empty()) return;
    graphSeq.update(now);
    followChanges();
    beforeCommit();
    graphSeq.commit(now);
    state.commit(now);
  }

 private:
  virtual void follow(std::span<const MatchChange> /*portion*/) {}
  virtual void beforeCommit() {}

  void followChanges() {
    for (auto portion = graphSeq.nextChanges(); !portion.empty(); portion = graphSeq.nextChanges()) follow(portion);
  }

  const Links& prepareState() {
    for (const FactPlan& fact : plan.parts.facts) keepAttributes(fact.reads);
    for (const Atom& atom : plan.parts.atoms) keepAttributes(atom.reads);
    std::vector<LabelledRange> ranges;
    for (const LinkRange& range : scenario.ranges) ranges.push_back({symbols.internName(range.label), range.metres});
    Links& links = state.linksFor(ranges);
    if (const std::optional<Duration> grace = plan.lossesNeededFor()) links.rememberLosses(*grace);
    return links;
  }
};

}  // namespace termos
