#include "session/session.h"

#include <absl/cleanup/cleanup.h>

#include <utility>

#include "core/error.h"
#include "io/metronome.h"
#include "report/console.h"
#include "session/engine_minder.h"
#include "session/sends_only.h"

namespace termos {
namespace {

OutputOptions checkedOutputs(const OutputOptions& outputs, const ScenarioSet& scenarios, SessionSetup setup) {
  for (const std::string& path : scenarios.paths()) setup.inputs.push_back(path);
  setup.otherOutputs.insert(setup.otherOutputs.end(),
                            {outputs.verdicts, outputs.summary, outputs.junit, outputs.waivers});
  checkOutputs(setup.otherOutputs, setup.inputs);
  return outputs;
}

EngineOptions engineOptionsFor(const SessionOptions& options, const SessionSetup& setup, const Outputs& outputs,
                               EngineGauge& gauge, Crew& crew) {
  std::bitset<kOutcomeCount> raised = outputs.written();
  return {.raised = raised.set(indexOf(Outcome::Fail)).set(indexOf(Outcome::Error)),
          .sampledWitnesses = setup.sampledWitnesses,
          .raisesSamples = true,
          .strictEnd = options.strictEnd,
          .failFast = options.failFast,
          .limits = options.limits,
          .gauge = &gauge,
          .passDetails = options.outputs.passDetails,
          .crew = crew.seats() > 1 ? &crew : nullptr};
}

std::size_t seatsFor(const SessionOptions& options, const SessionSetup& setup) {
  const std::size_t cores = std::thread::hardware_concurrency();
  return std::min(options.threads, setup.live && cores > 1 ? cores - 1 : cores);
}

bool isBrokenOff(const Remark& doubt) {
  return std::get_if<remark::BrokenOffByError>(std::get_if<InputRemark>(&doubt)) != nullptr;
}

/// Calls `step`. An Error that it throws is logged, and kept in `error` unless that holds one already.
void attempt(std::optional<std::string>& error, const std::function<void()>& step) {
  try {
    step();
  } catch (const Error& failure) {
    if (error != failure.what()) logError(failure.what());
    if (!error) error = failure.what();
  }
}

}  // namespace

class Session::Implementation final : public ResultSink {
 public:
  Implementation(const SessionOptions& options, ScenarioSet set, const SessionSetup& setup)
      : scenarios(std::move(set)),
        options_(options),
        outputs_(checkedOutputs(options.outputs, scenarios, setup), scenarios.scenarios, symbols),
        crew_(seatsFor(options, setup)),
        engineOptions_(engineOptionsFor(options, setup, outputs_, gauge_, crew_)),
        engine_(std::make_unique<Engine>(scenarios.scenarios, symbols, engineOptions_, *this)),
        sendsOnly_(setup.sendsOnly) {
    if ((!options.sendsOnly && !sendsOnly_) || std::ranges::none_of(scenarios.scenarios, needsReceives)) return;
    // Made now, because an engine interns names, and later the source's thread does.
    scenariosOnSends_ = withoutRulesOnReceives(scenarios.scenarios);
    engineOnSends_ = std::make_unique<Engine>(scenariosOnSends_, symbols, engineOptions_, *this);
  }

  Summary run(EventSource& source, const Interrupted& interrupted) {
    interrupted_ = interrupted;
    minder_.emplace(gauge_, *engine_, crew_, interrupted_);
    const absl::Cleanup stopMinding = [this] { minder_.reset(); };
    std::optional<InputRemark> stop;
    std::optional<std::string> error;
    try {
      stop = feed(source, interrupted);
      if (!begun_) begin();
    } catch (const Error& failure) {
      if (!begun_) throw;
      error = failure.what();
      stop = remark::BrokenOffByError();
      logError(*error);
    }
    Ending ending = source.ending();
    if (stop) ending.stop(*stop);
    return finish(std::move(ending), std::move(error));
  }

  void raise(const Verdict& verdict) override {
    outputs_.raise(verdict);
    for (SessionObserver* observer : observers) observer->raise(verdict);
  }

  ScenarioSet scenarios;
  Symbols symbols;
  std::vector<SessionObserver*> observers;

 private:
  /// Says why it stopped, if that was before the source's end.
  std::optional<InputRemark> feed(EventSource& source, const Interrupted& interrupted) {
    Metronome ticks(std::chrono::milliseconds(100));
    Batch batch;
    while (!interrupted()) {
      if (!source.next(batch)) return std::nullopt;
      handle(batch);
      if (engine_->halted()) return remark::FailedFast();
      if (!ticks.due()) continue;
      outputs_.checkReaders();
      for (SessionObserver* observer : observers) observer->tick(*engine_, source);
    }
    return remark::RunInterrupted();
  }

  void begin() {
    if (engineOnSends_ && (options_.sendsOnly || *sendsOnly_)) {
      minder_.reset();
      engine_ = std::move(engineOnSends_);
      minder_.emplace(gauge_, *engine_, crew_, interrupted_);
      setAside_ = true;
    }
    // Observers first: one of them may yet refuse the run.
    for (SessionObserver* observer : observers) observer->begin();
    begun_ = true;
    outputs_.begin();
  }

  void handle(Batch& batch) {
    if (!begun_ && batch.events.empty() && !batch.earlyEnd) return;
    if (!begun_) begin();
    sawEvents_ = sawEvents_ || hasEvents(batch);
    if (batch.earlyEnd) outputs_.markEarlyEnd(*batch.earlyEnd);
    for (SessionObserver* observer : observers) observer->receive(batch);
    engine_->handle(batch);
    outputs_.flush();
    for (SessionObserver* observer : observers) observer->handled(batch, *engine_);
  }

  Summary finish(Ending ending, std::optional<std::string> error) {
    engine_->finish(ending.cutOff);
    attempt(error, [&] { outputs_.flush(); });
    Summary summary =
        summarise(scenarios.scenarios, *engine_, symbols, std::move(ending), sawEvents_, options_.requireCoverage);
    if (setAside_) markRulesOnReceives(summary, options_.requireCoverage);
    summary.error = std::move(error);
    summary.slowness = minder_->slowness();
    // The input may have been whole, and its recording is then not to be doubted.
    if (engine_->abandoned() && !summary.ending.hasDoubt<remark::RunInterrupted>()) {
      summary.doubts.emplace_back(remark::RunInterrupted());
    }
    // The error says as much. A recording has only the ending, and so keeps the doubt.
    std::erase_if(summary.doubts, isBrokenOff);
    publish(summary);
    return summary;
  }

  /// Each output states the exit status, which a failure of the next can still change.
  void publish(Summary& summary) {
    for (SessionObserver* observer : observers) attempt(summary.error, [&] { observer->stop(); });
    attempt(summary.error, [&] { outputs_.writeWaivers(summary); });
    const bool failedEarlier = summary.error.has_value();
    attempt(summary.error, [&] { outputs_.writeJunit(summary); });
    attempt(summary.error, [&] { outputs_.writeSummary(summary); });
    for (SessionObserver* observer : observers) attempt(summary.error, [&] { observer->end(summary); });
    if (failedEarlier || !summary.error) return;
    attempt(summary.error, [&] { outputs_.writeJunit(summary); });
    attempt(summary.error, [&] { outputs_.writeSummary(summary); });
  }

  SessionOptions options_;
  Outputs outputs_;
  EngineGauge gauge_;
  Crew crew_;
  EngineOptions engineOptions_;
  std::vector<Scenario> scenariosOnSends_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Engine> engineOnSends_;  ///< Takes the other's place if the input turns out to lack receives.
  std::shared_ptr<const std::atomic<bool>> sendsOnly_;
  bool setAside_ = false;
  Interrupted interrupted_;
  std::optional<EngineMinder> minder_;
  bool begun_ = false;
  bool sawEvents_ = false;
};

Session::Session(const SessionOptions& options, ScenarioSet scenarios, const SessionSetup& setup)
    : implementation_(std::make_unique<Implementation>(options, std::move(scenarios), setup)) {}

Session::~Session() = default;

Symbols& Session::symbols() { return implementation_->symbols; }

const ScenarioSet& Session::scenarios() const { return implementation_->scenarios; }

void Session::observe(SessionObserver& observer) { implementation_->observers.push_back(&observer); }

Summary Session::run(EventSource& source, const Interrupted& interrupted) {
  return implementation_->run(source, interrupted);
}

}  // namespace termos
