#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "engine/engine.h"
#include "report/outputs.h"
#include "report/summary.h"
#include "session/pump.h"
#include "session/scenario_set.h"

namespace termos {

struct SessionOptions {
  OutputOptions outputs;
  bool strictEnd = false;
  bool failFast = false;
  bool requireCoverage = false;
  bool sendsOnly = false;      ///< The input cannot show receives, so the scenarios that need them are not judged.
  bool untilFirstEnd = false;  ///< For whoever merges the sources.
  std::size_t threads = 2;     ///< For the engine. Above 1, whoever makes the source also gives that one of its own.
  EngineLimits limits;
};

/// Follows a session, on its thread. An Error that it throws breaks the run off with exit status 2.
class SessionObserver {
 public:
  virtual ~SessionObserver() = default;
  /// The input has begun, or ended: from here on the run is not refused, and files may be replaced.
  virtual void begin() {}
  /// Before the engine handles the batch.
  virtual void receive(const Batch& /*batch*/) {}
  /// Each fail and error, the samples, and maybe others.
  virtual void raise(const Verdict& /*verdict*/) {}
  /// After every batch, empty ones too. The last observer may take the batch's contents.
  virtual void handled(Batch& /*batch*/, const Engine& /*engine*/) {}
  /// About ten times a second, between batches, and also before the input begins.
  virtual void tick(const Engine& /*engine*/, const EventSource& /*source*/) {}
  /// However a run that began has ended, and before the summary is written. The place for whatever may yet fail.
  virtual void stop() {}
  /// After the summary is written, so that its status is the true one.
  virtual void end(const Summary& /*summary*/) {}
};

/// What differs between the commands.
struct SessionSetup {
  std::vector<std::string> inputs;        ///< Files that no output may overwrite, besides the scenarios'.
  std::vector<std::string> otherOutputs;  ///< Files that observers write, which must differ from all the others.
  std::size_t sampledWitnesses = 0;       ///< How many of each other outcome observers get, besides fails and errors.
  /// If it is set when the input begins, that counts as SessionOptions::sendsOnly.
  std::shared_ptr<const std::atomic<bool>> sendsOnly;
  bool live = false;  ///< The engine leaves a core to the source.
};

/// One check from start to end: it feeds a source to the engine, writes the result files and decides the outcome.
/// A terminal, a dashboard or a recording follows it as an observer.
///
///     Session session(options, loadScenarioSet(choice, tell), setup);
///     auto source = open…(session.symbols());
///     return session.run(*source, interrupted).status();
class Session {
 public:
  /// Throws Error if an output can't be written. No existing file is changed before the input begins.
  Session(const SessionOptions& options, ScenarioSet scenarios, const SessionSetup& setup = {});
  ~Session();

  /// Outlives the source, if that is made after the session.
  Symbols& symbols();
  const ScenarioSet& scenarios() const;

  void observe(SessionObserver& observer);

  /// Until the source's end, an error, an interrupt or, with failFast, a fail. An Error is thrown on only if the input
  /// had not begun; a later one is logged, and is in the summary.
  Summary run(EventSource& source, const Interrupted& interrupted);

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace termos
