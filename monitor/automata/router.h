#pragma once

// Brings each event to the runs that wait for it, and starts the runs that it starts.
//
// A run with free roles stands for many, and an event may mean something to only some of them: those that have the
// event's node in a role that was free. Each such variant is split off as a run of its own, and offered the event. The
// rest goes on without it.

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "automata/once_per.h"
#include "automata/stepper.h"

namespace termos {

class Router {
 public:
  struct Ear {
    Subject* subject;
    const Listener* listener;
  };

  Router(const Nodes& nodes, RunStore& store, Stepper& stepper)
      : nodes_(nodes), store_(store), graphSeq_(store.graphSeq()), stepper_(stepper) {}

  void enrol(Subject& subject, std::size_t keyLimit);
  /// Stops bringing events to the subject, and forgets its keys.
  void dismiss(const Subject& subject);
  /// No more runs start in the holding's match. The caller drops the holding if that is left empty.
  void forgetStartsIn(Holding& holding);

  /// `event` is a send, receive or action at `node`, which is present.
  void route(const Event& event, Node node);
  std::span<const Ear> earsFor(const Event& event) const {
    if (indexOf(event.name) >= routes_.size()) return {};
    return routes_[indexOf(event.name)][placeAmongAwaited(event.kind)].ears;
  }

 private:
  /// A scenario's run that has taken no step. Each event that may start a run is tried on it first.
  struct Fresh {
    Run run;
    std::optional<StartHistory> history;
  };
  /// Who listens for the events of one name and kind.
  struct Route {
    std::vector<Ear> ears;
    std::vector<Ear> logged;  ///< Those for which the ForbiddenLog may stand in.
    std::vector<Fresh*> starts;
  };
  /// A start that has been decided on.
  struct Start {
    Match& match;
    const Assignment& assignment;  ///< The match's, or one that fills free roles of it.
    Time since;
    Decision decision;
    const Arrival& arrival;
  };
  /// Is called with a filling of some free roles, and what the event would mean to the run there. Says whether that
  /// filling now goes its own way.
  using Variant = absl::FunctionRef<bool(const Assignment&, Time since, Decision)>;

  Route& routeOf(const Listener& listener);
  void offer(Run& run, const Arrival& arrival);
  void forEachVariant(Run& run, const Arrival& arrival, RoleSet alwaysBind, bool stepsOnly, Variant variant);
  void tryStart(Fresh& fresh, const Arrival& arrival);
  void tryStartIn(Fresh& fresh, Match& match, const Arrival& arrival);
  bool setFirstDeadlines(Run& fresh, Node node);
  void start(Fresh& fresh, const Start& start);
  void startOnce(Fresh& fresh, StartHistory& history, const Start& start);
  Holding* holdingFor(Subject& subject, const Start& start);
  void launch(const Fresh& fresh, const Start& start, Run* run);

  const Nodes& nodes_;
  RunStore& store_;
  GraphSeq& graphSeq_;
  Stepper& stepper_;
  std::vector<std::array<Route, kAwaitedKinds.size()>> routes_;  ///< By name, then by kind.
  std::deque<Fresh> fresh_;                                      ///< By Subject::place.
  std::uint64_t visit_ = 0;
  std::vector<Run*> waiting_;
  std::vector<Assignment> hints_;
  std::vector<Match*> starts_;
};

}  // namespace termos
