#include "cli/session.h"

#include <utility>

#include "cli/interrupt.h"
#include "io/metronome.h"
#include "report/outputs.h"
#include "report/status_line.h"

namespace termos {
namespace {

constexpr const char* kBrokenOff = "an error broke the run off";

OutputOptions checkedOutputs(const SessionOptions& options, const ScenarioSet& scenarios, SessionSetup setup) {
  for (const SourceFile& file : scenarios.files) setup.inputs.push_back(file.path);
  setup.otherOutputs.insert(setup.otherOutputs.end(), {options.verdicts, options.summary, options.junit});
  checkOutputs(setup.otherOutputs, setup.inputs);
  OutputOptions outputs{options.verdicts, options.summary, options.junit, options.all};
  if (!options.quiet) outputs.terminal = options.usesStandardOutput() ? Stream::Err : Stream::Out;
  return outputs;
}

EngineOptions engineOptionsFor(const SessionOptions& options, const SessionSetup& setup, const Outputs& outputs) {
  std::bitset<kOutcomeCount> raised = outputs.wanted();
  return {.raised = raised.set(indexOf(Outcome::Fail)).set(indexOf(Outcome::Error)),
          .sampledWitnesses = setup.sampledWitnesses,
          .raisesSamples = true,
          .strictEnd = options.strictEnd,
          .failFast = options.failFast,
          .limits = options.limits};
}

}  // namespace

class Session::Implementation final : public ResultSink {
 public:
  Implementation(const SessionOptions& options, ScenarioSet set, const SessionSetup& setup)
      : scenarios(std::move(set)),
        options_(options),
        outputs_(checkedOutputs(options, scenarios, setup), scenarios.scenarios, symbols),
        engineOptions_(engineOptionsFor(options, setup, outputs_)),
        engine_(scenarios.scenarios, symbols, engineOptions_, *this) {
    if (options.quiet) quietenLog();
    catchInterrupts();
  }

  Summary run(EventSource& source) {
    std::optional<std::string> stop;
    std::optional<std::string> error;
    try {
      stop = feed(source);
      if (!begun_) begin();
    } catch (const Error& failure) {
      if (!begun_) throw;
      error = failure.what();
      stop = kBrokenOff;
      logError(*error);
    }
    Ending ending = source.ending();
    if (stop) cutOff(ending, *stop);
    return finish(std::move(ending), std::move(error));
  }

  void raise(const Verdict& verdict) override {
    outputs_.raise(verdict);
    for (SessionObserver* observer : observers) observer->raise(verdict);
  }

  ScenarioSet scenarios;
  Symbols symbols;
  std::vector<SessionObserver*> observers;
  std::function<std::string()> statusNote;

 private:
  /// Says why it stopped, if that was before the source's end.
  std::optional<std::string> feed(EventSource& source) {
    StatusLine status;
    Metronome readerCheck(std::chrono::milliseconds(100));
    Batch batch;
    while (!interrupted()) {
      if (!source.next(batch)) return std::nullopt;
      handle(batch);
      if (engine_.halted()) return "--fail-fast stopped the run at the first violation";
      if (!options_.quiet && status.due()) status.show(statusOf(source));
      if (readerCheck.due()) outputs_.checkReaders();
    }
    return "the run was interrupted";
  }

  void begin() {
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
    engine_.handle(batch);
    outputs_.flush(engine_.progress().time.value_or(kBeforeAll));
    for (SessionObserver* observer : observers) observer->handled(batch, engine_);
  }

  Status statusOf(const EventSource& source) const {
    Status status{.progress = engine_.progress(), .share = source.progress(), .note = statusNote ? statusNote() : ""};
    for (const Tally& tally : engine_.tallies()) {
      status.matches += tally.matches;
      status.fails += tally.outcomes[indexOf(Outcome::Fail)];
    }
    return status;
  }

  Summary finish(Ending ending, std::optional<std::string> error) {
    engine_.finish(ending.cutOff);
    attempt(error, [&] { outputs_.flush(kAfterAll); });
    Summary summary =
        summarise(scenarios.scenarios, engine_, symbols, std::move(ending), sawEvents_, options_.requireCoverage);
    summary.error = std::move(error);
    // The error says as much. A recording has only the ending, and so keeps the doubt.
    if (summary.error) std::erase(summary.doubts, kBrokenOff);
    for (SessionObserver* observer : observers) attempt(summary.error, [&] { observer->stop(); });
    const bool failedEarlier = summary.error.has_value();
    outputs_.finish(summary);
    for (SessionObserver* observer : observers) attempt(summary.error, [&] { observer->end(summary); });
    if (summary.error && !failedEarlier) outputs_.correct(summary);
    return summary;
  }

  SessionOptions options_;
  Outputs outputs_;
  EngineOptions engineOptions_;
  Engine engine_;
  bool begun_ = false;
  bool sawEvents_ = false;
};

Session::Session(const SessionOptions& options, ScenarioSet scenarios, const SessionSetup& setup)
    : implementation_(std::make_unique<Implementation>(options, std::move(scenarios), setup)) {}

Session::~Session() = default;

Symbols& Session::symbols() { return implementation_->symbols; }

const ScenarioSet& Session::scenarios() const { return implementation_->scenarios; }

void Session::observe(SessionObserver& observer) { implementation_->observers.push_back(&observer); }

void Session::showInStatus(std::function<std::string()> note) { implementation_->statusNote = std::move(note); }

Summary Session::run(EventSource& source) { return implementation_->run(source); }

}  // namespace termos
