#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "automata/once_per.h"
#include "automata/stepper.h"

namespace termos {

/// Brings each event to the runs that wait for it, and starts the runs that it starts.
class Router {
 public:
  Router(const Nodes& nodes, RunStore& store, Stepper& stepper) : nodes_(nodes), store_(store), stepper_(stepper) {}

  void enrol(Subject& subject, std::size_t keyLimit);
  /// Stops bringing events to the subject, and forgets its keys.
  void dismiss(const Subject& subject);

  /// `event` is a send, receive or action at `node`, which is present.
  void route(const Event& event, Node node) {
    if (indexOf(event.name) >= routes_.size()) return;
    const Route& route = routes_[indexOf(event.name)][indexOf(event.kind) - indexOf(EventKind::Send)];
    if (!route.ears.empty()) follow(route, event, node);
  }

  /// Prefetches what the events after the first of `coming` will need.
  void anticipate(std::span<const Event> coming) const;

 private:
  /// The run that every starting event is tried on.
  struct Fresh {
    Run run;
    std::optional<StartHistory> history;
  };
  struct Ear {
    const Subject* subject;
    const Listener* listener;
  };
  struct Route {
    std::vector<Ear> ears;
    std::vector<Fresh*> starts;
  };
  /// Gets what the event would mean to the run with some free roles filled, and says whether that departs from it.
  using Variant = absl::FunctionRef<bool(const Assignment&, Time since, Decision)>;

  Route& routeOf(const Listener& listener);
  void follow(const Route& route, const Event& event, Node node);
  void offer(Run& run, const Arrival& arrival);
  void forEachVariant(Run& run, const Arrival& arrival, RoleSet alwaysBind, bool stepsOnly, Variant variant);
  void tryStart(Fresh& fresh, const Arrival& arrival);
  void tryStartIn(Fresh& fresh, Match& match, const Arrival& arrival);
  void start(Fresh& fresh, Match& match, Decision decision, const Arrival& arrival);

  const Nodes& nodes_;
  RunStore& store_;
  Stepper& stepper_;
  std::vector<std::array<Route, 3>> routes_;  ///< By name, then by kind.
  std::deque<Fresh> fresh_;
  std::vector<Run*> waiting_;
  std::vector<Match*> starts_;
};

}  // namespace termos
