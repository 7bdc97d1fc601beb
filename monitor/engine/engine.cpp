// One state, and a shard for each configuration sequence.
//
// Verdicts come in a fixed order that follows from the events alone: by time; within an instant by phase (windows and
// `await`s, then each event in turn, then timers); within a phase or an event by shard, in the order of their first
// scenarios; and then as the shard reaches them.

#include "engine/engine.h"

#include <algorithm>

#include "engine/file_rules.h"
#include "engine/name_log.h"
#include "engine/teamwork.h"

namespace termos {

class Engine::Implementation {
 public:
  Implementation(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, ResultSink& sink)
      : options_(options), scenarioCount_(scenarios.size()), state_(symbols) {
    if (options_.gauge == nullptr) options_.gauge = &ownGauge_;
    for (std::size_t number = 0; number < scenarios.size(); ++number) enrol(number, scenarios[number], symbols, sink);
  }

  void handle(const Batch& batch) {
    work([&] {
      batch_ = batch.events;
      for (std::span<const Event> rest = batch.events; !rest.empty() && !halted();) {
        const Time time = rest.front().time;
        const auto end = std::ranges::find_if(rest, [&](const Event& event) { return event.time != time; });
        const std::span<const Event> instant(rest.begin(), end);
        rest = {end, rest.end()};
        keepPromise(time - 1);
        if (halted()) break;
        progress_.time = time;
        progress_.events += instant.size();
        // A tick is only a promise. As an instant it would shift when shards tidy up, and so the order of verdicts.
        const auto isTick = [](const Event& event) { return event.kind == EventKind::Tick; };
        if (!std::ranges::all_of(instant, isTick) || nextWrite(rules_) == time) handleInstant(time, instant);
        fireTimersAt(time);
      }
      if (batch.promise != kBeforeAll) keepPromise(batch.promise);
      if (!halted() && batch.promise > progress_.time.value_or(kBeforeAll)) progress_.time = batch.promise;
      for (const auto& shard : shards_) shard->endBatch(batch.events);
    });
  }

  void finish(bool cutOff) {
    const bool strict = options_.strictEnd && !cutOff && !halted();
    const Time last = progress_.time.value_or(0);
    work([&] {
      // For a file with `on` rules the input ends a nanosecond later, so that the last writes count.
      const bool goesOn = !rules_.empty() && !halted() && last < kAfterAll;
      for (const auto& shard : shards_) {
        if (!goesOn || !shard->hasRules()) shard->finish(last, strict);
      }
      if (!goesOn) return;
      if (nextWrite(rules_) == last + 1) handleInstant(last + 1, {});
      for (const auto& shard : shards_) {
        if (shard->hasRules() && shard->nextDue() == last + 1) shard->fireTimers(last + 1);
        shard->finish(last + 1, strict);
      }
    });
  }

  bool halted() const { return options_.failFast && std::ranges::any_of(shards_, &Shard::anyFailed); }
  bool abandoned() const { return abandoned_; }

  EngineProgress progress() const {
    EngineProgress progress = progress_;
    progress.nodes = state_.nodes().presentCount();
    for (const auto& shard : shards_) {
      progress.openRuns += shard->runCount();
      progress.timers += shard->timerCount();
    }
    return progress;
  }

  std::vector<Tally> tallies() const {
    std::vector<Tally> tallies(scenarioCount_);
    for (const auto& shard : shards_) shard->addTallies(tallies);
    for (const FileRules& rules : rules_) rules.addErrors(tallies);
    return tallies;
  }

  SeenNames seenNames() const { return names_.seen(); }
  std::span<const std::size_t> shardLeaders() const { return leaders_; }

 private:
  /// By kind of event, the shards that listen for a name, in order.
  using Listening = std::array<absl::InlinedVector<std::size_t, 1>, kAwaitedKinds.size()>;

  void enrol(std::size_t number, const Scenario& scenario, Symbols& symbols, ResultSink& sink) {
    const auto areOwn = [&](const FileRules& rules) { return rules.areOf(scenario); };
    if (scenario.rules && std::ranges::none_of(rules_, areOwn)) {
      const FileRules& rules = rules_.emplace_back(number, scenario, symbols, state_, *options_.gauge);
      for (const RulePlan& plan : rules.plans()) names_.attendTo(plan.listener.name);
    }
    const SequencePlan& own = sequences_.emplace_back(scenario, symbols, options_.listMatches);
    const auto identityOf = [](const auto& shard) -> const std::string& { return shard->sequence().identity; };
    const auto place = static_cast<std::size_t>(std::ranges::find(shards_, own.identity, identityOf) - shards_.begin());
    if (place == shards_.size()) {
      const auto busyCode = static_cast<std::uint32_t>(scenarioCount_ + number);
      shards_.push_back(std::make_unique<Shard>(own, scenario, busyCode, symbols, state_, options_, sink));
      firstScenarios_.push_back(number);
    }
    leaders_.push_back(firstScenarios_[place]);

    const Subject& subject = shards_[place]->enrol(number, scenario, own);
    for (const Listener& listener : subject.automaton.steps().listeners) {
      names_.attendTo(listener.name);
      if (listening_.size() <= indexOf(listener.name)) listening_.resize(indexOf(listener.name) + 1);
      auto& shards = listening_[indexOf(listener.name)][placeAmongAwaited(listener.kind)];
      if (!std::ranges::binary_search(shards, place)) shards.insert(std::ranges::lower_bound(shards, place), place);
    }
  }

  /// Does the work unless some was abandoned earlier, which may have left the shards half updated.
  template <typename Work>
  void work(Work doIt) {
    try {
      if (!abandoned_) doIt();
    } catch (const Abandoned&) {
      abandoned_ = true;
    }
    showIdle();
  }

  void showIdle() { options_.gauge->show(EngineGauge::kNobody); }

  void noteTimersOf(const Shard& shard) {
    if (const std::optional<Time> due = shard.nextDue(); due && (!nextDue_ || *due < *nextDue_)) nextDue_ = due;
  }

  void fireTimersAt(Time time) {
    if (nextDue_ != time) return;
    nextDue_.reset();
    for (const auto& shard : shards_) {
      if (shard->nextDue() == time) shard->fireTimers(time);
      noteTimersOf(*shard);
    }
  }

  /// No more events come up to and including `time`, so the timers due by then fire.
  void keepPromise(Time time) {
    while (!halted()) {
      const std::optional<Time> write = nextWrite(rules_);
      const std::optional<Time> next = write && (!nextDue_ || *write <= *nextDue_) ? write : nextDue_;
      if (!next || *next > time) return;
      progress_.time = next;
      if (next == write) handleInstant(*next, {});
      fireTimersAt(*next);
    }
  }

  // The first three phases of an instant, in the order that the language gives them.
  void handleInstant(Time time, std::span<const Event> events) {
    if (options_.gauge->abandon.load(std::memory_order_relaxed)) throw Abandoned();
    for (const auto& shard : shards_) shard->tidy(time);
    showIdle();
    for (FileRules& rules : rules_) rules.written().applyDue(time);
    const Delta delta = state_.apply(events, [&](const Event& link) { expectFrom(link); });
    if (!delta.empty()) followChange(time, delta.size());
    for (const Event& event : events) {
      names_.note(event);
      if (!isStepEvent(event.kind)) continue;
      expectFrom(event);
      route(event);
    }
  }

  /// Shows the shards' prefetchers the batch's next events, unless they have seen this one.
  void expectFrom(const Event& event) {
    const auto place = static_cast<std::size_t>(&event - batch_.data());
    if (place - expectedFrom_ < Prefetcher::kEvents) return;
    expectedFrom_ = place;
    const std::span<const Event> next = batch_.subspan(place, std::min(batch_.size() - place, Prefetcher::kEvents));
    for (const auto& shard : shards_) {
      if (shard->prefetcher().isNeeded()) shard->prefetcher().expect(next);
    }
  }

  void followChange(Time time, std::size_t changes) {
    for (FileRules& rules : rules_) rules.written().followPresence();
    for (FileRules& rules : rules_) rules.update(time);
    teamwork_.run(shards_, changes, [&](Shard& shard) { shard.update(time); });
    showIdle();
    state_.commit(time);
    const auto hasUpdates = [](const auto& shard) { return shard->hasUpdates(); };
    const bool several = changes >= options_.sharedFrom && std::ranges::count_if(shards_, hasUpdates) > 1;
    teamwork_.run(shards_, several ? changes : 0, [](Shard& shard) { shard.routeUpdates(); });
    for (const auto& shard : shards_) noteTimersOf(*shard);
    for (FileRules& rules : rules_) rules.routeUpdates();
  }

  void route(const Event& event) {
    const Node node = state_.nodes().find(event.node);
    if (!state_.nodes().isPresent(node)) {
      ++progress_.ignoredEvents;
      return;
    }
    for (FileRules& rules : rules_) rules.route(event, node);
    if (indexOf(event.name) >= listening_.size()) return;
    for (const std::size_t shard : listening_[indexOf(event.name)][placeAmongAwaited(event.kind)]) {
      shards_[shard]->route(event, node);
      noteTimersOf(*shards_[shard]);
    }
  }

  EngineOptions options_;
  EngineGauge ownGauge_;
  Teamwork teamwork_{options_};
  std::size_t scenarioCount_;
  State state_;
  std::deque<FileRules> rules_;
  std::deque<SequencePlan> sequences_;  ///< By scenario.
  std::vector<std::unique_ptr<Shard>> shards_;
  std::vector<std::size_t> firstScenarios_;  ///< By shard.
  std::vector<std::size_t> leaders_;         ///< By scenario.
  std::vector<Listening> listening_;         ///< By name.
  std::optional<Time> nextDue_;              ///< No shard has an earlier timer.
  std::span<const Event> batch_;
  std::size_t expectedFrom_ = 0;  ///< The place in it of the events that the prefetchers saw last.
  NameLog names_;
  EngineProgress progress_;
  bool abandoned_ = false;
};

Engine::Engine(std::span<const Scenario> scenarios, Symbols& symbols, const EngineOptions& options, ResultSink& sink)
    : implementation_(std::make_unique<Implementation>(scenarios, symbols, options, sink)) {}
Engine::~Engine() = default;

void Engine::handle(const Batch& batch) { implementation_->handle(batch); }
void Engine::finish(bool cutOff) { implementation_->finish(cutOff); }
bool Engine::halted() const { return implementation_->halted(); }
bool Engine::abandoned() const { return implementation_->abandoned(); }
std::span<const std::size_t> Engine::shardLeaders() const { return implementation_->shardLeaders(); }
EngineProgress Engine::progress() const { return implementation_->progress(); }
std::vector<Tally> Engine::tallies() const { return implementation_->tallies(); }
SeenNames Engine::seenNames() const { return implementation_->seenNames(); }

}  // namespace termos
