#pragma once

#include <utility>

#include "support/lone_graphseq.h"

namespace termos {

/// Stands where the runs would: it holds each match that it hears of until that closes, and notes the changes.
class MatchRig : public LoneGraphSeq {
 public:
  explicit MatchRig(const std::string& body, const Setup& setup = {}) : LoneGraphSeq(body, setup) {}

  /// Those since the last call: "opened 1 2", "split 1 2", "advanced 1 2", "closed 1 2". Where matches are listed, a
  /// match that closes is given as by `windows`.
  Lines changes() { return std::exchange(changes_, {}); }

  /// "1 2 at 0 4": the nodes, and the second at which each window opened.
  std::string windows(Match& match) const {
    std::string text = fmt::format("{} at {}", show(match.assignment), graphSeq.opening(match) / kSecond);
    for (const Time time : match.changes) text += fmt::format(" {}", time / kSecond);
    return text;
  }
  Lines stillOpen() {
    Lines lines;
    for (Match* match : graphSeq.openMatches()) lines.add(windows(*match));
    return lines;
  }

  /// The ways to fill the match's free roles `wanted`, with the nodes in `given` put in first.
  Lines fillings(const Match& match, RoleSet wanted, const std::vector<int>& given = {}) {
    Lines lines;
    complete(match, wanted, given, [&](const Assignment& filling, Time) { lines.add(show(filling)); });
    return lines;
  }

  /// Narrows `whole` to the one filling with these nodes and holds that, as an event that starts a run does.
  Match& hold(const Match& whole, const std::vector<int>& given) {
    std::vector<Match*> parts;
    complete(whole, 0, given,
             [&](const Assignment& filling, Time since) { parts.push_back(&graphSeq.narrow(whole, filling, since)); });
    REQUIRE(parts.size() == 1);
    graphSeq.hold(*parts.front());
    return *parts.front();
  }
  Match& root() {
    REQUIRE(graphSeq.rootIfStarting() != nullptr);
    return *graphSeq.rootIfStarting();
  }

  std::uint64_t errorCount() const {
    std::uint64_t count = 0;
    for (const ErrorCount& errors : graphSeq.errors()) count += errors.as(HiddenError::Effect::NoMatch, {}).count;
    return count;
  }

  std::size_t portions = 0;

 private:
  void complete(const Match& match, RoleSet wanted, const std::vector<int>& given, GraphSeq::Completed found) {
    const Assignment named = assign(given);
    const RoleSet roles = match.assignment.free & ~named.free;
    Assignment draft = match.assignment;
    for (const Role role : rolesIn(roles)) draft.nodes[role] = named.nodes[role];
    graphSeq.complete(match, draft, wanted, roles, found);
  }

  void follow(std::span<const MatchChange> portion) override {
    ++portions;
    for (const MatchChange& change : portion) {
      Match& match = *change.match;
      constexpr std::array kWords = {"split", "advanced", "opened", "closed"};
      changes_.add(plan.listsMatches ? windows(match)
                                     : fmt::format("{} {}", kWords[indexOf(change.kind)], show(match.assignment)));
      if (change.kind == MatchChange::Kind::Split || change.kind == MatchChange::Kind::Opened) graphSeq.hold(match);
      if (change.kind == MatchChange::Kind::Closed && match.holders > 0) graphSeq.release(match);
    }
  }

  Lines changes_;
};

}  // namespace termos
