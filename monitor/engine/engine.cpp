#include "engine/engine.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/name_log.h"
#include "engine/roster.h"

namespace termos {

class Engine::Implementation {
 public:
  Implementation(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, ResultSink& sink)
      : options_(options),
        state_(symbols),
        runs_(state_.nodes(), options_, sink),
        roster_(scenarios, symbols, options_, state_, runs_),
        care_(scenarios.size()) {
    for (const Subject& subject : roster_.subjects) {
      for (const Listener& listener : subject.automaton.steps().listeners) names_.attendTo(listener.name);
    }
  }

  void handle(const Batch& batch) {
    for (std::span<const Event> rest = batch.events; !rest.empty() && !halted();) {
      const Time time = rest.front().time;
      const auto end = std::ranges::find_if(rest, [&](const Event& event) { return event.time != time; });
      handleInstant(time, {rest.begin(), end});
      rest = {end, rest.end()};
    }
    if (batch.promise != kBeforeAll) fireTimersThrough(batch.promise);
    if (!halted() && batch.promise > progress_.time.value_or(kBeforeAll)) progress_.time = batch.promise;
    runs_.endBatch(batch.events);
    tidy();
  }

  void finish(bool cutOff) {
    runs_.setTime(progress_.time.value_or(0));
    runs_.finish(options_.strictEnd && !cutOff && !halted());
    for (const Subject& subject : roster_.subjects) {
      if (options_.listMatches && !subject.isStopped()) runs_.listOpenMatches(subject);
    }
  }

  bool halted() const { return options_.failFast && runs_.anyFailed(); }

  EngineProgress progress() const {
    EngineProgress progress = progress_;
    progress.nodes = state_.nodes().presentCount();
    progress.openRuns = runs_.count();
    return progress;
  }

  std::vector<Tally> tallies() const {
    std::vector<Tally> tallies;
    for (const Subject& subject : roster_.subjects) {
      Tally& tally = tallies.emplace_back(subject.tally);
      tally.matches = std::max<std::uint64_t>(subject.graphSeq->completeCount(), tally.runs > 0 ? 1 : 0);
    }
    return tallies;
  }

  SeenNames seenNames() const { return names_.seen(); }

 private:
  static constexpr std::size_t kStatesWorthKeeping = 20'000;

  struct Care {
    bool dismissed = false;
    std::size_t stateBudget = kStatesWorthKeeping;
  };

  void fireTimersThrough(Time time) {
    while (runs_.anyTimerDueBy(time) && !halted()) progress_.time = runs_.fireNextTimers();
  }

  // The four phases of an instant, in the order that the language gives them.
  void handleInstant(Time time, std::span<const Event> events) {
    fireTimersThrough(time - 1);
    if (halted()) return;
    progress_.time = time;
    progress_.events += events.size();
    runs_.setTime(time);
    // Tidying bears on the order of later verdicts, and a tick must act just as a promise does.
    if (std::ranges::any_of(events, [](const Event& event) { return event.kind != EventKind::Tick; })) {
      for (Team& team : roster_.teams) team.graphSeq->tidy(time);
      runs_.tidy();
    }

    if (const Delta delta = state_.apply(events); !delta.empty()) {
      for (Team& team : roster_.teams) team.graphSeq->update(time);
      runs_.lookAtAwaits(delta);
      for (Team& team : roster_.teams) team.graphSeq->commit(time);
      state_.commit(time);
    }
    for (const Event& event : events) {
      if (runs_.areMany()) runs_.anticipate({&event, std::to_address(events.end())});
      names_.note(event);
      if (!isStepEvent(event.kind)) continue;
      const Node node = state_.nodes().find(event.node);
      if (state_.nodes().isPresent(node)) {
        runs_.route(event, node);
      } else {
        ++progress_.ignoredEvents;
      }
    }
    if (runs_.anyTimerDueBy(time)) runs_.fireNextTimers();
  }

  void tidy() {
    for (Subject& subject : roster_.subjects) {
      Care& care = care_[subject.number];
      if (subject.isStopped() && !std::exchange(care.dismissed, true)) {
        if (!subject.tally.stopped) {
          subject.tally.stopped = {LimitReached::Kind::Matches, options_.limits.matches};
        }
        runs_.dismiss(subject);
      }
      if (subject.automaton.stateCount() > care.stateBudget) {
        runs_.forgetStates(subject);
        care.stateBudget = kStatesWorthKeeping + 2 * subject.automaton.stateCount();
      }
    }
  }

  const EngineOptions options_;
  State state_;
  Runs runs_;
  Roster roster_;
  std::vector<Care> care_;
  NameLog names_;
  EngineProgress progress_;
};

Engine::Engine(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, ResultSink& sink)
    : implementation_(std::make_unique<Implementation>(scenarios, symbols, options, sink)) {}
Engine::~Engine() = default;

void Engine::handle(const Batch& batch) { implementation_->handle(batch); }
void Engine::finish(bool cutOff) { implementation_->finish(cutOff); }
bool Engine::halted() const { return implementation_->halted(); }
EngineProgress Engine::progress() const { return implementation_->progress(); }
std::vector<Tally> Engine::tallies() const { return implementation_->tallies(); }
SeenNames Engine::seenNames() const { return implementation_->seenNames(); }

}  // namespace termos
